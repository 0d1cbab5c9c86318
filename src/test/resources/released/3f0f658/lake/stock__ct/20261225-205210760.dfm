{
  "dfmVersion": "1.1",
  "taskInfo": {
    "name": "flat",
    "sourceEndpoint": "flat",
    "sourceEndpointType": "Kafka",
    "sourceEndpointUser": "",
    "replicationServer": "vm",
    "operation": "dataProduced"
  },
  "fileInfo": {
    "name": "20261225-205210760",
    "extension": "json",
    "location": "/tmp/landfall-recording/lake/stock__ct",
    "startWriteTimestamp": "2026-12-25T20:52:10.753",
    "endWriteTimestamp": "2026-12-25T20:52:10.757",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.000",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.000",
    "content": "changes",
    "recordCount": 1,
    "errorCount": 0
  },
  "formatInfo": {
    "format": "json"
  },
  "dataInfo": {
    "sourceSchema": "",
    "sourceTable": "stock",
    "targetSchema": "",
    "targetTable": "stock__ct",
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
        "name": "count",
        "type": "INT4",
        "length": 10,
        "width": 10,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      }
    ]
  },
  "landfallInfo": {
    "formatVersion": 1,
    "bytes": 279,
    "sha256": "95bdc98f78c8aab66bc9df922023b7dc77e1efcaced77d4f632c41f60a808b89",
    "batch": "a09caf425d02c8eb5e8dadfb96216d3f",
    "previous": null,
    "sources": [
      {
        "connector": "flat",
        "topic": "flat",
        "partition": 0,
        "generation": 2,
        "firstOffset": 0,
        "lastOffset": 0,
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