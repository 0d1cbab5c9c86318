package dev.landfall.released;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A target that a release left behind, and the two steps that both it and today's code take from there. */
record Lake(Path root) {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String STATE = "_landfall/";

    /** Those that the release was recorded with. */
    List<Feed> feeds() {
        return Feed.ALL.stream()
                .filter(feed -> Files.exists(root.resolve(STATE + "connectors/" + feed.name() + ".json")))
                .toList();
    }

    /**
     * Restarts every connector from offset 0, all at once, since each may wait for the owner of its pending batch.
     *
     * @return the checksum and name of each published file
     */
    List<String> recover() throws Exception {
        List<RunningSink> sinks = new ArrayList<>();
        try {
            for (Feed feed : feeds()) {
                RunningSink sink = new RunningSink(feed, root);
                sinks.add(sink);
                sink.put(feed.records(1, 2));
            }
            RunningSink.awaitCommitted(sinks);
        } finally {
            sinks.forEach(RunningSink::close);
        }
        List<String> lines = new ArrayList<>();
        for (String file : published()) {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(root.resolve(file)));
            lines.add(HexFormat.of().formatHex(hash) + "  " + file);
        }
        return lines;
    }

    /**
     * Lands each feed's third batch with a new task.
     *
     * @return each new file's place in its table, and its rows if they are text
     */
    List<String> landMore() throws Exception {
        List<String> before = published();
        for (Feed feed : feeds()) {
            RunningSink.land(feed, root, 3, 3);
        }
        List<String> lines = new ArrayList<>();
        for (String file : published()) {
            if (file.endsWith(".dfm") && !before.contains(file)) {
                describe(file, lines);
            }
        }
        return lines;
    }

    private void describe(String dfmFile, List<String> lines) throws IOException {
        JsonNode dfm = JSON.readTree(root.resolve(dfmFile).toFile());
        String extension = dfm.requiredAt("/fileInfo/extension").asText();
        // A change file is named after the clock.
        lines.add(dfmFile.replaceFirst("\\d{8}-\\d{9}", "<time>")
                + " tableVersion=" + dfm.requiredAt("/dataInfo/tableVersion")
                + " recordCount=" + dfm.requiredAt("/fileInfo/recordCount")
                + " previous=" + dfm.requiredAt("/landfallInfo/previous"));
        if (!extension.equals("parquet")) {
            Path data = root.resolve(dfmFile)
                    .resolveSibling(dfm.requiredAt("/fileInfo/name").asText() + "." + extension);
            Files.readAllLines(data).forEach(row -> lines.add("    " + row));
        }
    }

    List<String> published() throws IOException {
        return Release.files(root).stream()
                .filter(file -> !file.startsWith(STATE))
                .toList();
    }

    /** The files in one folder of {@code _landfall/}. */
    List<Path> state(String folder) throws IOException {
        return Release.files(root).stream()
                .filter(file -> file.startsWith(STATE + folder + "/"))
                .map(root::resolve)
                .toList();
    }
}
