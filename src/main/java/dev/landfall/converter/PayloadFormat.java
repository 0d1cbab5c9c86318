package dev.landfall.converter;

/** The form that a message's content has on Connect's side. */
enum PayloadFormat {
    STRUCT,
    JSON,
    AVRO
}
