package dev.landfall.sink.config;

import dev.landfall.spool.SpoolSpace;
import dev.landfall.table.KafkaColumn;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns, as a task starts, of settings and of a machine under which it would work but serve its user badly. */
public final class StartupWarnings {
    private static final Logger LOG = LoggerFactory.getLogger(StartupWarnings.class);
    private static final String HEADER_CONVERTER = "header.converter";

    private StartupWarnings() {}

    public static void log(SinkConfig config) {
        warnOfHeaders(config);
        warnOfSmallDisk(config);
    }

    private static void warnOfHeaders(SinkConfig config) {
        Object converter = config.originals().get(HEADER_CONVERTER);
        if (config.kafkaColumns().contains(KafkaColumn.HEADERS)
                && (converter == null || converter.toString().contains("SimpleHeader"))) {
            LOG.warn(
                    "{} lands headers, and Connect's default header converter changes them before the sink sees them:"
                            + " 00501 becomes 501, and bytes that are no UTF-8 are lost. Unless the worker sets another, set"
                            + " {} to org.apache.kafka.connect.converters.ByteArrayConverter, or for text to"
                            + " org.apache.kafka.connect.storage.StringConverter.",
                    config.connector(),
                    HEADER_CONVERTER);
        }
    }

    private static void warnOfSmallDisk(SinkConfig config) {
        Path existing = config.nearestToBufferDir();
        long free = existing == null ? 0 : existing.toFile().getUsableSpace();
        if (config.size(SettingNames.BUFFER_DISK) > 0 && free <= SpoolSpace.DISK_RESERVE_BYTES) {
            LOG.warn(
                    "{} has only {} MiB free, and the sink leaves the last 1 GiB alone. So rows will wait in memory only,"
                            + " and files may be cut small. Point buffer.dir at a larger disk, or set buffer.disk.bytes=0.",
                    config.bufferDir(),
                    free >> 20);
        }
    }
}
