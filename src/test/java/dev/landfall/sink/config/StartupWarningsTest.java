package dev.landfall.sink.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupWarningsTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "kafka.columns=headers, 1",
        "kafka.columns=headers header.converter=org.apache.kafka.connect.storage.SimpleHeaderConverter, 1",
        "kafka.columns=headers header.converter=org.apache.kafka.connect.converters.ByteArrayConverter, 0",
        "kafka.columns=key, 0"
    })
    void headersThatConnectWouldChangeWarn(String settings, int warnings) {
        assertThat(LoggedWarnings.during(() -> new TestSink(dir, settings.split(" "))))
                .filteredOn(line -> line.contains("header.converter"))
                .hasSize(warnings);
    }

    /** The process file system is the one folder that is sure to have no free space. */
    @EnabledOnOs(OS.LINUX)
    @ParameterizedTest
    @CsvSource({"4GiB, 1", "0, 0"})
    void aBufferFolderWithTooLittleRoomWarns(String diskBytes, int warnings) {
        assertThat(LoggedWarnings.during(
                        () -> new TestSink(dir, "buffer.dir=/proc/buffers", "buffer.disk.bytes=" + diskBytes)))
                .hasSize(warnings)
                .allMatch(line -> line.contains("/proc/buffers") && line.contains("buffer.dir"));
    }
}
