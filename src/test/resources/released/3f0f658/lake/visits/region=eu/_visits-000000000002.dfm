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
    "name": "visits-000000000002",
    "extension": "parquet",
    "location": "/tmp/landfall-recording/lake/visits/region=eu",
    "startWriteTimestamp": "2026-12-25T20:52:10.311",
    "endWriteTimestamp": "2026-12-25T20:52:10.317",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.001",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.001",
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
    "sha256": "e3525c52ec5cc13840379dc611936ee94e08d44ed88cc9366cb88e695d8b6307",
    "batch": "67fda04c9d3d98c10ee4a0c51c20df25",
    "previous": "region=us/visits-000000000001.parquet",
    "sources": [
      {
        "connector": "visits",
        "topic": "visits",
        "partition": 0,
        "generation": 2,
        "firstOffset": 1,
        "lastOffset": 1,
        "recordCount": 1
      }
    ],
    "lastSnapshotRow": false,
    "unavailableColumns": [ ]
  }
}