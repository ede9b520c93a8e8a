package dev.coord.runtime.catalogue;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.OutcomeUnknownException;
import dev.coord.Refusal;
import dev.coord.core.json.Json;
import dev.coord.runtime.text.Hints;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** An operation's result, for programs and for people. */
public final class Reply {
    /** A result that is printed as any other, and yet may mean that the command did not fully succeed. */
    public interface Partial {
        /** Returns why it is no success, if it is none. */
        Optional<Refusal> shortfall();
    }

    private static final ObjectMapper WITH_NULLS =
            Json.mapper().copy().setDefaultPropertyInclusion(JsonInclude.Include.ALWAYS);

    private final Object value;
    private final Supplier<String> text;

    /** Returns a reply with its text for people. */
    public Reply(Object value, Supplier<String> text) {
        this.value = value;
        this.text = text;
    }

    /** Returns the error object of a refusal. */
    public static Reply of(Refusal refusal) {
        Map<String, Object> error = new LinkedHashMap<>();
        error.put("code", refusal.code().code());
        error.put("message", refusal.message());
        String hint = Hints.asCommand(refusal.hint(), refusal.remedy());
        error.put("hint", hint);
        refusal.details().forEach(error::putIfAbsent);
        return new Reply(Map.of("error", error), () -> refusal.message() + "\n" + hint);
    }

    /** Returns what to tell a caller of a fault. Anything but coord's own is a bug in coord. */
    public static Refusal explain(RuntimeException fault) {
        if (fault instanceof CoordException known) {
            Refusal refusal = Refusal.of(known);
            return known instanceof OutcomeUnknownException unknown
                    ? refusal.with("requestId", unknown.requestId())
                    : refusal;
        }
        return Refusal.of(
                ErrorCode.INTERNAL, "coord has a bug: " + fault, "Run it again with --debug, and report the trace.");
    }

    /** Returns the result's record. */
    public Object value() {
        return value;
    }

    /** Returns one line of JSON with every field, null where it does not apply. */
    public String json() {
        JsonNode fields = WITH_NULLS.valueToTree(value);
        shortfall().ifPresent(why -> fields.withObject("").setAll(WITH_NULLS.<ObjectNode>valueToTree(of(why).value)));
        return fields.toString();
    }

    /** Returns why a result is no success, if it is none. {@link #json} then has it as {@code error}, beside the fields. */
    public Optional<Refusal> shortfall() {
        return value instanceof Partial partial ? partial.shortfall() : Optional.empty();
    }

    /** Returns one line of JSON without the fields that do not apply. */
    public String shortJson() {
        return Json.write(value);
    }

    /** Returns short, aligned text. It may hold what users wrote, control characters included. */
    public String text() {
        return text.get();
    }
}
