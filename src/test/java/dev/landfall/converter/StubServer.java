package dev.landfall.converter;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** An HTTP server for what the tests' real registry lacks: logins, TLS, contexts, GUIDs and faults. */
public final class StubServer implements AutoCloseable {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);
    public static final Reply NO_SCHEMA = new Reply(404, "{\"error_code\":40403,\"message\":\"Schema not found\"}");

    public record Request(String method, String target, Headers headers, String body) {}

    public record Reply(int status, String body) {}

    public final List<Request> requests = new CopyOnWriteArrayList<>();
    public volatile Function<Request, Reply> handler;
    private final HttpServer server;

    public StubServer(Function<Request, Reply> handler) throws IOException {
        this(HttpServer.create(ANY_PORT, 0), handler);
    }

    public StubServer(HttpServer server, Function<Request, Reply> handler) {
        this.server = server;
        this.handler = handler;
        server.createContext("/", exchange -> {
            Request request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            requests.add(request);
            Reply reply = this.handler.apply(request);
            byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    public static Reply schema(String text) {
        return new Reply(
                200, JsonNodeFactory.instance.objectNode().put("schema", text).toString());
    }

    /** Serves every ID as a string, in no subject. */
    public static Reply strings(Request request) {
        return request.target().contains("/versions") ? new Reply(200, "[]") : schema("\"string\"");
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
