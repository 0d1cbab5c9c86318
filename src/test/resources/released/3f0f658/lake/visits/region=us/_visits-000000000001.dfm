{
  "dfmVersion": "1.1",
  "taskInfo": {
    "name": "visits",
    "sourceEndpoint": "visits",
    "sourceEndpointType": "Kafka",
    "sourceEndpointUser": "",
    "replicationServer": "vm",
    "operation": "dataProduced"
  },
  "fileInfo": {
    "name": "visits-000000000001",
    "extension": "parquet",
    "location": "/tmp/landfall-recording/lake/visits/region=us",
    "startWriteTimestamp": "2026-12-25T20:52:09.783",
    "endWriteTimestamp": "2026-12-25T20:52:10.186",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.000",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.000",
    "content": "data",
    "recordCount": 1,
    "errorCount": 0
  },
  "formatInfo": {
    "format": "parquet"
  },
  "dataInfo": {
    "sourceSchema": "",
    "sourceTable": "visits",
    "targetSchema": "",
    "targetTable": "visits",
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
        "name": "region",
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
    "bytes": 569,
    "sha256": "167beb17381763d3878c8b9dff5d2665306eb5a2fce7c0d32afaaf42f3951b58",
    "batch": "d6bc9cc7a28c88b3ca008e2950824f2c",
    "previous": null,
    "sources": [
      {
        "connector": "visits",
        "topic": "visits",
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