package dev.coord.runtime.watch;

import dev.coord.Durations;
import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import dev.coord.watch.Alert;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts an alert. A webhook's URL is usually its password, so no message here shows more of it than the host. */
final class Webhook {
    /** Loaded at the first delivery, which spares every other command the HTTP client. */
    private static final class Shared {
        static final HttpClient CLIENT =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private Webhook() {}

    static URI address(String url) {
        try {
            URI uri = new URI(url);
            if (uri.getHost() != null
                    && uri.getRawUserInfo() == null
                    && ("https".equals(uri.getScheme()) || "http".equals(uri.getScheme()))) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Its message would repeat the URL.
        }
        throw NotAppliedException.invalid(
                "The webhook is not an http or https URL without a user.", "Give one such as https://HOST/PATH.");
    }

    static void post(String url, AlertRoute.Format format, Alert alert, Duration timeout)
            throws IOException, InterruptedException {
        URI address = address(url);
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", alert.id())
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.write(format == AlertRoute.Format.SLACK ? forSlack(alert) : alert)))
                .build();
        // A request's own timeout ends with the headers, and would let an endless body hold up the sweep.
        CompletableFuture<HttpResponse<Void>> reply =
                Shared.CLIENT.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            int status = reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            if (status / 100 != 2) {
                throw new IOException(address.getHost() + " answered " + status + ".");
            }
        } catch (TimeoutException e) {
            throw new IOException(address.getHost() + " did not answer within " + Durations.format(timeout) + ".", e);
        } catch (ExecutionException e) {
            throw new IOException(address.getHost() + " was not reached: " + e.getCause(), e);
        } finally {
            reply.cancel(true);
        }
    }

    /** Slack reads mentions and links between angle brackets, even with its markup off. */
    private static Map<String, Object> forSlack(Alert alert) {
        String text = alert.title() + "\n" + alert.text() + "\nAlert " + alert.id();
        return Map.of("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), "mrkdwn", false);
    }
}
