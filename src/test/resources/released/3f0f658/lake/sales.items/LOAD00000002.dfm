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
    "name": "LOAD00000002",
    "extension": "csv",
    "location": "/tmp/landfall-recording/lake/sales.items",
    "startWriteTimestamp": "2026-12-25T20:52:10.626",
    "endWriteTimestamp": "2026-12-25T20:52:10.631",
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
    "bytes": 19,
    "sha256": "555cd8b1e971796d623c055a7418cbe637464789a2a0280ef93f965c36c64c2f",
    "batch": "dbb91cc50cec724c4de499095a083a57",
    "previous": "LOAD00000001.csv",
    "sources": [
      {
        "connector": "envelopes",
        "topic": "envelopes",
        "partition": 0,
        "generation": 2,
        "firstOffset": 2,
        "lastOffset": 2,
        "recordCount": 1
      }
    ],
    "lastSnapshotRow": false,
    "unavailableColumns": [ ]
  }
}