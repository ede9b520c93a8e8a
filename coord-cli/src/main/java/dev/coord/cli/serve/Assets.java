package dev.coord.cli.serve;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;

/** The dashboard's files. They hold no data, so they need no token. */
final class Assets {
    private record Asset(String resource, String type) {}

    private static final Map<String, Asset> BY_PATH = Map.of(
            "/", new Asset("dashboard.html", "text/html"),
            "/dashboard.css", new Asset("dashboard.css", "text/css"),
            "/dashboard.js", new Asset("dashboard.js", "text/javascript"));

    private Assets() {}

    static boolean has(String path) {
        return BY_PATH.containsKey(path);
    }

    static void send(Exchange exchange) throws IOException {
        Asset asset = Objects.requireNonNull(BY_PATH.get(exchange.path()));
        exchange.setHeader(
                "Content-Security-Policy",
                "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none';"
                        + " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'");
        exchange.setHeader("Referrer-Policy", "no-referrer");
        try (InputStream content = Assets.class.getResourceAsStream(asset.resource)) {
            exchange.send(200, asset.type, new String(content.readAllBytes(), StandardCharsets.UTF_8));
        }
    }
}
