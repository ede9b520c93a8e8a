package dev.coord;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An expected "no".
 *
 * @param message names the cause, and the holder or the setting where there is one
 * @param hint says what to do next
 * @param details the same facts for programs, as JSON values: {@code holder}, {@code expiresAt}, {@code overlaps} and
 *     the like
 */
public record Refusal(ErrorCode code, String message, String hint, Map<String, Object> details) {
    public Refusal {
        details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
    }

    /** Returns a refusal with no details. */
    public static Refusal of(ErrorCode code, String message, String hint) {
        return new Refusal(code, message, hint, Map.of());
    }

    /** Returns this refusal with one more detail. */
    public Refusal with(String name, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(details);
        more.put(name, value);
        return new Refusal(code, message, hint, more);
    }

    @Override
    public String toString() {
        return message + " " + hint;
    }
}
