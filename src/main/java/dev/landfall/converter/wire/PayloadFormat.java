package dev.landfall.converter.wire;

/** The form that a message's content has on Connect's side. */
public enum PayloadFormat {
    STRUCT,
    JSON,
    AVRO
}
