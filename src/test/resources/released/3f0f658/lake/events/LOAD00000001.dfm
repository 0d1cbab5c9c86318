{
  "dfmVersion": "1.1",
  "taskInfo": {
    "name": "events",
    "sourceEndpoint": "events",
    "sourceEndpointType": "Kafka",
    "sourceEndpointUser": "",
    "replicationServer": "vm",
    "operation": "dataProduced"
  },
  "fileInfo": {
    "name": "LOAD00000001",
    "extension": "json",
    "location": "/tmp/landfall-recording/lake/events",
    "startWriteTimestamp": "2026-12-25T20:52:09.416",
    "endWriteTimestamp": "2026-12-25T20:52:09.427",
    "firstTransactionTimestamp": "2025-01-21T08:30:15.000",
    "lastTransactionTimestamp": "2025-01-21T08:30:15.000",
    "content": "data",
    "recordCount": 1,
    "errorCount": 0
  },
  "formatInfo": {
    "format": "json"
  },
  "dataInfo": {
    "sourceSchema": "",
    "sourceTable": "events",
    "targetSchema": "",
    "targetTable": "events",
    "tableVersion": 1,
    "columns": [
      {
        "ordinal": 1,
        "name": "n",
        "type": "INT8",
        "length": 19,
        "width": 19,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      }
    ]
  },
  "landfallInfo": {
    "formatVersion": 1,
    "bytes": 8,
    "sha256": "cedf74272c9fc8db5448283a93277e7e7eb7534b71df3bd8ab35fd9b1b73404c",
    "batch": "836678921082b709714c2b6664ded780",
    "previous": null,
    "sources": [
      {
        "connector": "events",
        "topic": "events",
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