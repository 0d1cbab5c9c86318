{
  "dfmVersion": "1.1",
  "taskInfo": {
    "name": "types",
    "sourceEndpoint": "types",
    "sourceEndpointType": "Kafka",
    "sourceEndpointUser": "",
    "replicationServer": "vm",
    "operation": "dataProduced"
  },
  "fileInfo": {
    "name": "LOAD00000001",
    "extension": "json",
    "location": "/tmp/landfall-recording/lake/types",
    "startWriteTimestamp": "2026-12-25T20:52:08.413",
    "endWriteTimestamp": "2026-12-25T20:52:08.453",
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
    "sourceTable": "types",
    "targetSchema": "",
    "targetTable": "types",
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
        "name": "c1",
        "type": "BOOLEAN",
        "length": 1,
        "width": 1,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 3,
        "name": "c2",
        "type": "INT1",
        "length": 3,
        "width": 3,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 4,
        "name": "c3",
        "type": "INT2",
        "length": 5,
        "width": 5,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 5,
        "name": "c4",
        "type": "REAL4",
        "length": 7,
        "width": 7,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 6,
        "name": "c5",
        "type": "REAL8",
        "length": 14,
        "width": 14,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 7,
        "name": "c6",
        "type": "BYTES",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 8,
        "name": "c7",
        "type": "DATE",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 9,
        "name": "c8",
        "type": "TIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 10,
        "name": "c9",
        "type": "TIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 11,
        "name": "c10",
        "type": "DATETIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 12,
        "name": "c11",
        "type": "DATETIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 13,
        "name": "c12",
        "type": "DATETIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 14,
        "name": "c13",
        "type": "DATETIME",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 15,
        "name": "c14",
        "type": "STRING",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 16,
        "name": "c15",
        "type": "STRING",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 17,
        "name": "c16",
        "type": "CLOB",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 18,
        "name": "c17",
        "type": "CLOB",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 19,
        "name": "c18",
        "type": "CLOB",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 20,
        "name": "c19",
        "type": "CLOB",
        "length": 0,
        "width": 0,
        "precision": 0,
        "scale": 0,
        "primaryKeyPos": 0
      },
      {
        "ordinal": 21,
        "name": "kafka__offset",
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
    "bytes": 406,
    "sha256": "752e0374b96827623e623afc919826a398796d8bc0a62c31606d741787ca3d39",
    "batch": "9e14c084b8f83976e60ea760a49fd0ed",
    "previous": null,
    "sources": [
      {
        "connector": "types",
        "topic": "types",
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