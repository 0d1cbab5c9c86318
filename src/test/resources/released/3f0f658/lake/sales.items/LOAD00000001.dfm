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
    "name": "LOAD00000001",
    "extension": "csv",
    "location": "/tmp/landfall-recording/lake/sales.items",
    "startWriteTimestamp": "2026-12-25T20:52:10.464",
    "endWriteTimestamp": "2026-12-25T20:52:10.477",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.000",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.000",
    "content": "data",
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
    "targetTable": "items",
    "tableVersion": 1,
    "columns": [
      {
        "ordinal": 1,
        "name": "id",
        "type": "INT4",
        "length": 10,
        "width": 10,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 1
      },
      {
        "ordinal": 2,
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
    "bytes": 17,
    "sha256": "273d67ec6ec5446137d4e8b82e37c0a0f4e7f5512cee51db84494d5414e65b46",
    "batch": "1445524800d9b413fadf4284d8016488",
    "previous": null,
    "sources": [
      {
        "connector": "envelopes",
        "topic": "envelopes",
        "partition": 0,
        "generation": 2,
        "firstOffset": 0,
        "lastOffset": 0,
        "recordCount": 1
      }
    ],
    "lastSnapshotRow": false,
    "unavailableColumns": [ ]
  }
}