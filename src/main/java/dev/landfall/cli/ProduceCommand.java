package dev.landfall.cli;

import static dev.landfall.base.Plurals.count;

import dev.landfall.registry.SchemaRegistry;
import dev.landfall.registry.loader.RegistryLoader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "produce",
        description = {
            "Sends JSON records to a topic as Avro.",
            "The input is JSON lines, a JSON array or pretty-printed objects. It stops at the first bad record, and says how many were sent."
        })
final class ProduceCommand extends TopicCommand {
    @Option(
            names = "--schema-id",
            required = true,
            paramLabel = "N",
            description = "The ID of the schema to write with.")
    private int schemaId;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The records (default: standard input).")
    private Path file = Path.of("-");

    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicReference<String> firstFailure = new AtomicReference<>();
    private long bytesRead;

    @Override
    public void run() {
        Schema schema;
        try (SchemaRegistry registry = RegistryLoader.open(registrySettings())) {
            schema = registry.byIdToWrite(schemaId, topic + "-value").parse(registry);
        }
        try (InputStream in = counted(open(file))) {
            long size = !isStandardStream(file) && Files.isRegularFile(file) ? Files.size(file) : 0;
            send(new JsonRecords(in, schemaId, schema), size);
        } catch (IOException e) {
            throw CommandException.cannot("read", file, e);
        }
        String failure = firstFailure.get();
        if (failure != null) {
            throw new CommandException(failure);
        }
    }

    private void send(JsonRecords records, long size) throws IOException {
        Map<String, Object> settings = kafkaSettings();
        settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, BROKER_TIMEOUT_MILLIS);
        var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        try (ProgressBar progress = progress("record");
                producer) {
            byte[] message;
            while (firstFailure.get() == null && (message = records.next()) != null) {
                int line = records.line();
                producer.send(new ProducerRecord<>(topic, message), (metadata, e) -> {
                    if (e == null) {
                        acknowledged.incrementAndGet();
                    } else {
                        firstFailure.compareAndSet(
                                null,
                                "line " + line + " was not sent: " + Main.explain(e)
                                        + (e instanceof TimeoutException ? brokerHint() : ""));
                    }
                });
                progress.show(acknowledged.get(), size > 0 ? (double) bytesRead / size : -1);
            }
        } finally {
            err().println("Sent " + count(acknowledged.get(), "record") + " to " + topic + ".");
        }
    }

    private InputStream counted(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] buffer, int from, int length) throws IOException {
                int read = super.read(buffer, from, length);
                bytesRead += Math.max(read, 0);
                return read;
            }
        };
    }
}
