package dev.landfall.registry.catalog;

import static dev.landfall.converter.Messages.converter;
import static dev.landfall.converter.Messages.message;
import static dev.landfall.converter.Messages.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.converter.Jvm;
import dev.landfall.testing.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogIT {
    private static final int PROCESSES = 8;
    private static final int EACH = 25;

    private static String schema(String field) {
        return record("{'name':'" + field + "','type':'int','default':0}");
    }

    private static SchemaCreator creator(Map<String, String> settings) {
        return new SchemaCreator(SchemaCatalog.open(settings).registry("standalone"));
    }

    /** One of the racing processes. It starts when its input closes. */
    public static void main(String[] args) throws IOException {
        SchemaCreator creator = creator(Map.of("schema.catalog.url", args[0]));
        System.out.print(">");
        System.out.flush();
        System.in.readAllBytes();
        System.out.println("\nshared " + creator.create(schema("shared"), null, "raced"));
        for (int i = 0; i < EACH; i++) {
            String field = args[1] + "_" + i;
            System.out.println(field + " " + creator.create(schema(field), null, i == 0 ? "raced" : null));
        }
    }

    @Test
    void processesThatCreateAtOnceNeverShareAnId(@TempDir Path folder) throws Exception {
        List<Process> processes = new ArrayList<>();
        for (int i = 0; i < PROCESSES; i++) {
            processes.add(Jvm.start("-Xmx64m", CatalogIT.class.getName(), folder.toString(), "p" + i));
        }
        for (Process process : processes) {
            assertThat(process.getInputStream().read()).isEqualTo('>');
        }
        for (Process process : processes) {
            process.getOutputStream().close();
        }
        RegistryFolder registry = SchemaCatalog.open(Map.of("schema.catalog.url", folder.toString()))
                .registry("standalone");
        for (Process process : processes) {
            assertThat(Jvm.output(process).strip().lines()).hasSize(EACH + 1).allSatisfy(line -> {
                String[] fieldAndId = line.split(" ");
                assertThat(registry.parse(registry.get(Integer.parseInt(fieldAndId[1]))))
                        .hasToString(schema(fieldAndId[0]));
            });
        }

        assertThat(registry.ids()).hasSize(PROCESSES * EACH + 1).endsWith(PROCESSES * EACH + 1);
        assertThat(registry.versions("raced").values()).hasSize(PROCESSES + 1).doesNotHaveDuplicates();
    }

    @Test
    void worksOnS3(@TempDir Path folder) throws Exception {
        S3Server s3 = S3Server.shared();
        Map<String, String> settings = new HashMap<>(s3.settings());
        settings.put("schema.catalog.url", "s3://" + s3.newBucket() + "/schemas");
        settings.put("schema.registry.outage.timeout.ms", "0");
        assertThatThrownBy(() -> converter(settings).toConnectData("t", message(1, "02")))
                .isInstanceOf(Error.class)
                .hasMessageContaining("there is no catalog");

        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<Future<Integer>> ids = threads.invokeAll(IntStream.range(0, 8)
                .<Callable<Integer>>mapToObj(i -> () -> creator(settings).create(schema("f" + i), null, "a b/c"))
                .toList());
        threads.shutdown();
        var converter = converter(settings);
        for (int i = 0; i < ids.size(); i++) {
            assertThat(converter
                            .toConnectData("t", message(ids.get(i).get(), "02"))
                            .value())
                    .hasToString("Struct{f" + i + "=1}");
        }
        assertThatThrownBy(() -> converter.toConnectData("t", message(9, "02")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("9.avsc");

        try (SchemaCatalog onS3 = SchemaCatalog.open(settings);
                SchemaCatalog local = SchemaCatalog.open(Map.of("schema.catalog.url", folder.toString()))) {
            onS3.registry("standalone").change(null, Compatibility.FULL);
            byte[] set = UpdateSet.of(onS3).toFile();
            assertThat(UpdateSet.parse(set).apply(local).additions()).hasSize(16);
            assertThat(UpdateSet.of(local).toFile()).isEqualTo(set);
            assertThat(UpdateSet.of(local).apply(onS3)).isEqualTo(new UpdateSet.UpdatePlan(List.of(), List.of()));
        }
    }
}
