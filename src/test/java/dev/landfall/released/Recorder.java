package dev.landfall.released;

import static dev.landfall.converter.Messages.json;

import dev.landfall.cli.Cli;
import dev.landfall.converter.Messages;
import dev.landfall.converter.StubServer;
import dev.landfall.converter.StubServer.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;

/** Records the release whose command-line jar is first on the class path. {@code docs/contributing.md} has the command. */
public final class Recorder {
    static final String NOTE = json("{'type':'record','name':'Note','fields':[{'name':'text','type':'string'}]}");
    static final String BY_GUID = "01" + "ab".repeat(16) + "046869";

    private static final String COLOUR = "{'subject':'colour','id':20,'version':1,"
            + "'schema':'{\\'type\\':\\'enum\\',\\'name\\':\\'Colour\\',\\'symbols\\':[\\'RED\\']}'}";
    private static final String TINS = "{'subject':'tins-value','id':21,'version':1,"
            + "'schema':'{\\'type\\':\\'array\\',\\'items\\':\\'Colour\\'}',"
            + "'references':[{'name':'Colour','subject':'colour','version':1}]}";

    private Recorder() {}

    /** @param args the folder to fill, and a scratch folder whose path the .dfm files will name; neither may exist */
    public static void main(String[] args) throws Exception {
        Path out = Files.createDirectory(Path.of(args[0]));
        Path scratch = Files.createDirectory(Path.of(args[1]).toAbsolutePath());
        Files.write(out.resolve(Release.SURFACE), PublicSurface.lines(scratch.resolve("empty"), List.of()));
        recordLake(new Lake(scratch.resolve(Release.LAKE)), out);
        recordCatalog(scratch.resolve(Release.CATALOG), out);
    }

    private static void recordLake(Lake lake, Path out) throws Exception {
        for (Feed feed : Feed.ALL) {
            RunningSink.alterOffsets(feed, lake.root());
            RunningSink.land(feed, lake.root(), 1, 1);
            failToPublish(feed, lake.root());
        }
        Release.copyTree(lake.root(), out.resolve(Release.LAKE));
        Files.write(out.resolve(Release.RECOVERED), lake.recover());
        Files.write(out.resolve(Release.CONTINUED), lake.landMore());
    }

    /** A plain file in the place of a folder stops the task after it has committed, as a crash there would. */
    private static void failToPublish(Feed feed, Path lake) throws Exception {
        Path folder = lake.resolve(feed.blockedFolder());
        Path aside = Files.move(folder, lake.resolveSibling("aside"));
        Files.createFile(folder);
        try {
            RunningSink.land(feed, lake, 2, 2);
            throw new IllegalStateException(feed.name() + " published a batch into a blocked folder");
        } catch (ConnectException expected) {
            Files.delete(folder);
            Files.move(aside, folder);
        }
    }

    private static void recordCatalog(Path catalog, Path out) throws IOException {
        String dated = NOTE.replace("}]", json("},{'name':'day','type':['null','int'],'default':null}]"));
        run("registry", "set", "--catalog", catalog, "standalone", "--compatibility", "FULL");
        run("schema", "create", "--catalog", catalog, "--subject", "notes-value", "--json", NOTE);
        run("schema", "create", "--catalog", catalog, "--subject", "notes-value", "--json", dated);
        run("schema", "create", "--catalog", catalog, "--subject", ".a/b c", "--id", 7, "--json", "\"long\"");
        try (StubServer registry = new StubServer(Recorder::answer)) {
            run("schema", "import", "--catalog", catalog, "--from", registry.url(), "--subject", "tins-value");
            try (var mirror = Messages.converter(
                    Map.of("schema.registry.url", registry.url(), "schema.catalog.url", catalog.toString()))) {
                mirror.toConnectData("t", HexFormat.of().parseHex(BY_GUID));
            }
        }
        run("registry", "set", "--catalog", catalog, "confluent", "--tracked", "true");
        run("schema", "export", "--catalog", catalog, out.resolve(Release.UPDATE_SET));
        Files.writeString(out.resolve(Release.SCHEMAS), run("schema", "list", "--catalog", catalog));
        Release.copyTree(catalog, out.resolve(Release.CATALOG));
    }

    private static Reply answer(StubServer.Request request) {
        return switch (request.target()) {
            case "/subjects/tins-value/versions/latest" -> new Reply(200, json(TINS));
            case "/subjects/colour/versions/1" -> new Reply(200, json(COLOUR));
            case "/schemas/guids/abababab-abab-abab-abab-abababababab" ->
                new Reply(200, json("{'schema':'\\'string\\''}"));
            default -> StubServer.NO_SCHEMA;
        };
    }

    private static String run(Object... arguments) {
        Cli run = Cli.run(arguments);
        if (run.exitCode() != 0) {
            throw new IllegalStateException(run.err());
        }
        return run.out();
    }
}
