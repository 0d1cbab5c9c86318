{
  "dfmVersion": "1.1",
  "taskInfo": {
    "name": "orders",
    "sourceEndpoint": "orders",
    "sourceEndpointType": "Kafka",
    "sourceEndpointUser": "",
    "replicationServer": "vm",
    "operation": "dataProduced"
  },
  "fileInfo": {
    "name": "LOAD00000001",
    "extension": "csv",
    "location": "/tmp/landfall-recording/lake/orders",
    "startWriteTimestamp": "2026-12-25T20:52:08.950",
    "endWriteTimestamp": "2026-12-25T20:52:08.973",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.000",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.001",
    "content": "data",
    "recordCount": 2,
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
    "sourceSchema": "",
    "sourceTable": "orders",
    "targetSchema": "",
    "targetTable": "orders",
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
        "name": "price",
        "type": "NUMERIC",
        "length": 0,
        "width": 0,
        "precision": 38,
        "scale": 2,
        "primaryKeyPos": 0
      }
    ]
  },
  "landfallInfo": {
    "formatVersion": 1,
    "bytes": 24,
    "sha256": "0a0690038740be4bfca5d35e554d6a840a5cf7d0575c3789f390d84e688d2271",
    "batch": "53b6c3469eda493251dc0bd0c765acc9",
    "previous": null,
    "sources": [
      {
        "connector": "orders",
        "topic": "orders",
        "partition": 0,
        "generation": 2,
        "firstOffset": 0,
        "lastOffset": 1,
        "recordCount": 2
      }
    ],
    "lastSnapshotRow": false,
    "unavailableColumns": [ ]
  }
}