package dev.landfall.format;

public enum Compression {
    NONE,
    GZIP,
    ZSTD,
    /** For Parquet only. */
    SNAPPY
}
