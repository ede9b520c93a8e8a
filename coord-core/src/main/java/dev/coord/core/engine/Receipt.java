package dev.coord.core.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Token;
import dev.coord.core.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * A request's first answer: a value or a refusal.
 *
 * @param revision that of the commit which gave the answer
 */
record Receipt(
        String request,
        String fingerprint,
        Token revision,
        @Nullable JsonNode value,
        @Nullable Refusal refusal) {
    static Receipt of(String request, String fingerprint, Outcome<?> answer) {
        JsonNode value = answer.toOptional().<JsonNode>map(POJONode::new).orElse(null);
        return new Receipt(
                request, fingerprint, Tx.PENDING, value, answer.refusal().orElse(null));
    }

    <T> Outcome<T> answerTo(Request<T> repeat, Caller caller) {
        if (!repeat.fingerprint(caller).equals(fingerprint)) {
            throw NotAppliedException.invalid(
                    "The request id " + request + " was already used for a request with other arguments.",
                    "Give each request an id of its own.");
        }
        return refusal != null
                ? Outcome.refused(refusal)
                : Outcome.ok(Json.read(requireNonNull(value), repeat.answerType(), revision.value()));
    }
}
