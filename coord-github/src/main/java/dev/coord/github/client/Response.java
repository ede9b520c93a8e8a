package dev.coord.github.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import java.net.http.HttpHeaders;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What GitHub answered.
 *
 * @param request the method and the path, for messages
 * @param body a missing node unless it was JSON
 */
record Response(String request, int status, HttpHeaders headers, JsonNode body) {
    private static final Pattern NEXT = Pattern.compile("<([^>]+)>\\s*;\\s*rel=\"next\"");

    boolean succeeded() {
        return status / 100 == 2;
    }

    Optional<String> header(String name) {
        return headers.firstValue(name);
    }

    Optional<String> nextPage() {
        return header("link").map(NEXT::matcher).filter(Matcher::find).map(link -> link.group(1));
    }

    /** Returns the body of a success, and throws the fault that fits any other answer. */
    JsonNode orElseThrow() {
        if (succeeded() && body.isContainerNode()) {
            return body;
        }
        String said = describe();
        if (succeeded()) {
            throw NotAppliedException.unavailable(said + " It is not JSON.", "Check github.api_url.", null);
        }
        throw switch (status) {
            case 301, 302, 307, 308 ->
                NotAppliedException.invalid(said, "The repository has moved. Set github.repository to its new name.");
            case 401 -> NotAppliedException.invalid(said, "The token is wrong or has expired. Replace it.");
            case 404, 410 ->
                NotAppliedException.notFound(
                        said, "Check that it exists in github.repository, and that the token may see it.");
            case 403 ->
                new RefusedException(Refusal.of(ErrorCode.NOT_ALLOWED, said, "Give the token that permission."));
            case 400, 405, 409, 422 ->
                new RefusedException(Refusal.of(ErrorCode.NOT_ALLOWED, said, "Mend what GitHub reports."));
            default -> NotAppliedException.unavailable(said, "Try again later.", null);
        };
    }

    String describe() {
        String detail = body.at("/errors/0/message").asText("");
        String message = (body.path("message").asText("") + (detail.isEmpty() ? "" : ": " + detail));
        return "GitHub answered " + request + " with " + status
                + (message.isEmpty()
                        ? ""
                        : ", \"" + RestClient.cut(message, 1000).replaceAll("\\p{Cc}+", " ") + "\"") + ".";
    }
}
