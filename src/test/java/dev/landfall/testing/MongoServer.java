package dev.landfall.testing;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bson.Document;

/** A new MongoDB replica set of one. Starting one skips the calling test unless LANDFALL_MONGOD is set. */
public final class MongoServer implements AutoCloseable {
    private final int port = Sandbox.freePort();
    private final Path data;
    private final ServerProcess process;
    private final MongoClient client;

    public MongoServer() {
        String mongod = Programs.named("LANDFALL_MONGOD", "MongoDB");
        Path folder = Sandbox.newFolder("mongodb");
        data = Sandbox.unchecked(() -> Files.createDirectory(folder.resolve("data")));
        process = new ServerProcess(
                folder.resolve("mongodb.log"),
                List.of(
                        mongod,
                        "--dbpath=" + data,
                        "--bind_ip=" + Sandbox.HOST,
                        "--port=" + port,
                        "--nounixsocket",
                        "--replSet=test",
                        "--wiredTigerCacheSizeGB=0.25"));
        client = MongoClients.create(
                "mongodb://" + address() + "/?directConnection=true&w=1&serverSelectionTimeoutMS=1000");
        MongoDatabase admin = client.getDatabase("admin");
        process.await("MongoDB", () -> admin.runCommand(new Document("ping", 1)).containsKey("ok"));
        admin.runCommand(
                Document.parse("{replSetInitiate: {_id: 'test', members: [{_id: 0, host: '" + address() + "'}]}}"));
        process.await(
                "a primary", () -> admin.runCommand(new Document("hello", 1)).getBoolean("isWritablePrimary"));
    }

    public String connectionString() {
        return "mongodb://" + address() + "/?replicaSet=test";
    }

    /** Owned by the server: do not close it. */
    public MongoClient client() {
        return client;
    }

    private String address() {
        return Sandbox.HOST + ":" + port;
    }

    @Override
    public void close() {
        client.close();
        process.close();
        Sandbox.deleteTree(data);
    }
}
