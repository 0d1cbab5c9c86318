{
  "dfmVersion": "1.1",
  "taskInfo": {
    "name": "envelopes",
    "sourceEndpoint": "shop",
    "sourceEndpointType": "postgresql",
    "sourceEndpointUser": "",
    "replicationServer": "vm",
    "operation": "dataProduced"
  },
  "fileInfo": {
    "name": "20261225-205210485",
    "extension": "csv",
    "location": "/tmp/landfall-recording/lake/sales.items__ct",
    "startWriteTimestamp": "2026-12-25T20:52:10.478",
    "endWriteTimestamp": "2026-12-25T20:52:10.480",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.000",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.000",
    "content": "changes",
    "recordCount": 1,
    "errorCount": 0
  },
  "formatInfo": {
    "format": "delimited",
    "options": {
      "fieldDelimiter": ",",
      "recordDelimiter": "\n",
      "nullValue": "",
      "quoteChar": "\"",
      "escapeChar": "\""
    }
  },
  "dataInfo": {
    "sourceSchema": "sales",
    "sourceTable": "items",
    "targetSchema": "sales",
    "targetTable": "items__ct",
    "tableVersion": 1,
    "columns": [
      {
        "ordinal": 1,
        "name": "header__change_seq",
        "type": "STRING",
        "length": 35,
        "width": 35,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 2,
        "name": "header__change_oper",
        "type": "STRING",
        "length": 1,
        "width": 1,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 3,
        "name": "header__change_mask",
        "type": "BYTES",
        "length": 128,
        "width": 128,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 4,
        "name": "header__stream_position",
        "type": "STRING",
        "length": 128,
        "width": 128,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 5,
        "name": "header__operation",
        "type": "STRING",
        "length": 12,
        "width": 12,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 6,
        "name": "header__transaction_id",
        "type": "STRING",
        "length": 32,
        "width": 32,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 7,
        "name": "header__timestamp",
        "type": "DATETIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 8,
        "name": "id",
        "type": "INT4",
        "length": 10,
        "width": 10,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 1
      },
      {
        "ordinal": 9,
        "name": "name",
        "type": "STRING",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      }
    ]
  },
  "landfallInfo": {
    "formatVersion": 1,
    "bytes": 260,
    "sha256": "6c990c700b47549caf269374c03c3f74d7679ca8e44361ab1350e08120be63ce",
    "batch": "1445524800d9b413fadf4284d8016488",
    "previous": null,
    "sources": [
      {
        "connector": "envelopes",
        "topic": "envelopes",
        "partition": 0,
        "generation": 2,
        "firstOffset": 1,
        "lastOffset": 1,
        "recordCount": 1
      }
    ],
    "operations": {
      "INSERT": 1,
      "UPDATE": 0,
      "DELETE": 0,
      "BEFOREIMAGE": 0,
      "TRUNCATE": 0
    },
    "lastSnapshotRow": false,
    "unavailableColumns": [ ]
  }
}