package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testing.ApicurioRegistry;
import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sample;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a worker's {@code config/validate} says of the samples and of bad settings. */
class ValidationIT {
    private final ConnectWorker worker = ConnectWorker.shared();

    static String[] samples() {
        return new File("config").list((folder, name) -> name.endsWith(".json"));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aSampleIsValidAndHasOnlyKnownKeys(String file) {
        Sample sample = Sample.read(file);
        Map<String, String> settings = new HashMap<>(sample.config());
        boolean onS3 = settings.get("target.url").startsWith("s3://");
        settings.putAll((onS3 ? LandedFiles.inNewBucket(S3Server.shared()) : LandedFiles.inNewFolder()).settings());
        settings.replaceAll((key, value) -> key.endsWith("schema.registry.url")
                ? ApicurioRegistry.shared().url()
                : key.endsWith("schema.catalog.url")
                        ? AvroMessages.catalog(Map.of()).toString()
                        : value);
        settings.put("name", sample.name());

        assertThat(worker.validate(settings)).isEmpty();
        List<String> known = new ArrayList<>(List.of("consumer.override.isolation.level"));
        worker.rest("PUT", "/connector-plugins/LandfallSinkConnector/config/validate", settings)
                .get("configs")
                .forEach(config -> known.add(config.at("/definition/name").asText()));
        assertThat(known).containsAll(sample.config().keySet());
        assertThat(settings).containsEntry("consumer.override.isolation.level", "read_committed");
        if (settings.get("value.converter").endsWith(".JsonConverter")) {
            assertThat(settings).containsEntry("value.converter.replace.null.with.default", "false");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format=xml                              | format                          | parquet
            file.max.bytes=lots                     | file.max.bytes                  | 128MiB
            file.max.byte=1MiB                      | file.max.bytes                  | 'file.max.byte' is unknown
            file.max.age.ms=0                       | file.max.age.ms                 | at least 1
            format=csv compression=snappy           | compression                     | Use gzip, zstd or none
            layout=partitioned                      | partition.by                    | day(@timestamp)
            dfmCustomProperties=Color=Blue;Large    | dfmCustomProperties             | Large
            format=csv csv.field.delimiter=0x22     | csv.field.delimiter             | quote
            target.url=lake                         | target.url                      | absolute
            s3.conditional.writes=false             | s3.conditional.writes           | tasks.max=1
            """, quoteCharacter = '`')
    void aFaultIsOnItsKeyWithTheFix(String pairs, String key, String fix) {
        Map<String, String> settings = Sinks.settings(LandedFiles.inNewFolder(), ("topics=any " + pairs).split(" "));
        assertOnly(worker.validate(settings), key, fix);
    }

    @Test
    void aConvertersFaultIsOnItsKey() {
        Map<String, String> settings =
                Sinks.settings(LandedFiles.inNewFolder(), "topics=any", "value.converter.payload.format=xml");
        settings.putAll(Sinks.avro("schema.catalog.url", AvroMessages.catalog(Map.of())));
        assertOnly(worker.validate(settings), "value.converter.payload.format", "must be one of");
    }

    @Test
    void aMissingBucketIsOnTheTarget() {
        assertOnly(
                worker.validate(onS3("target.url=s3://no-such-bucket/lake")),
                "target.url",
                "the bucket does not exist. Create it");
    }

    @Test
    void deniedAccessIsOnTheTargetAndNoSecretIsEchoed() {
        String secret = "a-wrong-and-private-secret";
        Map<String, String> settings = onS3("s3.secret.access.key=" + secret);
        assertOnly(worker.validate(settings), "target.url", "access is denied");
        assertThat(worker.rest("PUT", "/connector-plugins/LandfallSinkConnector/config/validate", settings)
                        .toString())
                .contains("[hidden]")
                .doesNotContain(secret);
        assertThat(worker.log().contains(secret)).as("the log has the secret").isFalse();
    }

    private static Map<String, String> onS3(String pair) {
        return Sinks.settings(LandedFiles.inNewBucket(S3Server.shared()), "name=validated", "topics=any", pair);
    }

    private static void assertOnly(Map<String, List<String>> errors, String key, String text) {
        assertThat(errors).containsOnlyKeys(key);
        assertThat(String.join("\n", errors.get(key))).contains(text);
    }
}
