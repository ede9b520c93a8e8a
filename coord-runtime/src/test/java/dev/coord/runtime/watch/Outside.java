package dev.coord.runtime.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.coord.core.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook and GitHub's issues, on a loopback port. The reply to a new issue is always lost. */
final class Outside implements AutoCloseable {
    final List<JsonNode> posts = new CopyOnWriteArrayList<>();
    final List<String> keys = new CopyOnWriteArrayList<>();
    final List<ObjectNode> issues = new CopyOnWriteArrayList<>();
    final List<JsonNode> comments = new CopyOnWriteArrayList<>();
    volatile int hookStatus = 200;
    private final HttpServer server;

    Outside() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/hook", exchange -> {
            if (hookStatus == 200) {
                posts.add(body(exchange));
                keys.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
            }
            exchange.sendResponseHeaders(hookStatus, -1);
            exchange.close();
        });
        server.createContext("/repos/acme/shop/issues", this::gitHub);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void gitHub(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().substring("/repos/acme/shop/issues".length());
        switch (exchange.getRequestMethod() + " " + path) {
            case "GET " -> reply(exchange, issues);
            case "POST " ->
                issues.add(body(exchange)
                        .put("number", issues.size() + 1)
                        .put("state", "open")
                        .put("html_url", url() + "/1"));
            case "GET /1" -> reply(exchange, issues.get(0));
            case "PATCH /1" -> reply(exchange, issues.get(0).setAll(body(exchange)));
            case "GET /1/comments" -> reply(exchange, comments);
            case "POST /1/comments" -> reply(exchange, Map.of("added", comments.add(body(exchange))));
            default -> exchange.sendResponseHeaders(404, -1);
        }
        exchange.close();
    }

    private static ObjectNode body(HttpExchange exchange) throws IOException {
        return (ObjectNode) Json.mapper().readTree(exchange.getRequestBody());
    }

    private static void reply(HttpExchange exchange, Object value) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        Json.mapper().writeValue(exchange.getResponseBody(), value);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
