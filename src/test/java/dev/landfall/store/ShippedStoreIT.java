package dev.landfall.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.testing.Downloads;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sandbox;
import dev.landfall.testing.ServerProcess;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The S3 store in a JVM with only the archive's jars, Kafka's, and no AWS set-up of its own. */
class ShippedStoreIT {
    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();

    @TempDir
    Path folder;

    public static final class Writer {
        public static void main(String[] arguments) {
            Map<String, String> settings = new HashMap<>();
            for (int i = 1; i < arguments.length; i += 2) {
                settings.put(arguments[i], arguments[i + 1]);
            }
            try (ObjectStore store = Stores.open(arguments[0], settings)) {
                store.compareAndSwap("a", null, new byte[1]);
            } catch (StoreException e) {
                System.err.println(e.getMessage());
                System.exit(1);
            }
        }
    }

    @Test
    void writesWithTheShippedJars() {
        write(s3.settings());
        assertThat(s3.keys(bucket, "")).containsExactly("a");
    }

    @Test
    void aMissingRegionOrMissingCredentialsAreNamed() {
        assertThatThrownBy(() -> write(Map.of())).hasMessageContaining("Set s3.region");
        assertThatThrownBy(() -> write(Map.of("s3.endpoint", s3.proxy().url())))
                .hasMessageContaining("No AWS credentials were found");
    }

    private void write(Map<String, String> settings) {
        Path lib = Downloads.pluginPath().toFile().listFiles()[0].toPath().resolve("lib");
        String classPath = String.join(
                File.pathSeparator,
                lib + "/*",
                Downloads.folder("connect-api-3.6") + "/*",
                Sandbox.TARGET.resolve("test-classes").toString());
        List<String> command = new ArrayList<>(ServerProcess.java(
                ServerProcess.QUICK_START,
                "-Duser.home=" + folder,
                "-Daws.configFile=" + folder.resolve("none"),
                "-Daws.sharedCredentialsFile=" + folder.resolve("none"),
                "-Daws.endpointUrl=" + s3.proxy().url(),
                "-cp",
                classPath,
                Writer.class.getName(),
                "s3://" + bucket));
        settings.forEach((key, value) -> command.addAll(List.of(key, value)));
        ServerProcess.run(folder.resolve("log"), command);
    }
}
