package dev.landfall.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * A second S3 server, whose conditional writes are its own: {@code settings()} goes round the proxy. {@code
 * SeaweedFs.shared()} skips the calling test unless {@code weed} is on the PATH or named by LANDFALL_WEED.
 */
public final class SeaweedFs {
    private static S3Server shared;

    private SeaweedFs() {}

    public static synchronized S3Server shared() {
        if (shared == null) {
            Optional<String> weed = Optional.ofNullable(System.getenv("LANDFALL_WEED"))
                    .or(() -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                            .map(folder -> Path.of(folder, "weed").toAbsolutePath())
                            .filter(Files::isExecutable)
                            .map(Path::toString)
                            .findFirst());
            Assumptions.assumeTrue(weed.isPresent(), "SeaweedFS is skipped: put weed on the PATH or set LANDFALL_WEED");
            shared = start(weed.get());
        }
        return shared;
    }

    private static S3Server start(String weed) {
        Path folder = Sandbox.newFolder("seaweedfs");
        Path data = Sandbox.unchecked(() -> Files.createDirectory(folder.resolve("data")));
        ServerProcess.atExit(() -> Sandbox.deleteTree(data));
        String users = """
                {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List", "Tagging"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                """.formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
        Path config = Sandbox.unchecked(() -> Files.writeString(folder.resolve("s3.json"), users));
        int port = Sandbox.freePort();
        List<String> command = new ArrayList<>(List.of(
                weed,
                "server",
                "-dir=" + data,
                "-ip=" + Sandbox.HOST,
                "-ip.bind=" + Sandbox.HOST,
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=256",
                "-volume.max=1000",
                "-s3",
                "-s3.port=" + port,
                "-s3.port.grpc=" + Sandbox.freePort(),
                "-s3.port.iceberg=0",
                "-s3.config=" + config));
        for (String part : List.of("master", "volume", "filer")) {
            command.add("-" + part + ".port=" + Sandbox.freePort());
            command.add("-" + part + ".port.grpc=" + Sandbox.freePort());
        }
        return new S3Server(
                new ServerProcess(folder.resolve("seaweedfs.log"), command), port, new FaultProxy(port), false);
    }
}
