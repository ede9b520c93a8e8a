package dev.coord;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An expected "no".
 *
 * @param message names the cause, and the holder or the setting where there is one
 * @param hint says what to do next
 * @param details the same facts for programs, as JSON values: {@code holder}, {@code expiresAt}, {@code overlaps} and
 *     the like
 * @param remedy the operation that the hint calls for, if it is one
 */
public record Refusal(
        ErrorCode code,
        String message,
        String hint,
        Map<String, Object> details,
        @Nullable Remedy remedy) {
    public Refusal {
        details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
    }

    /** Makes a refusal whose hint calls for no operation. */
    public Refusal(ErrorCode code, String message, String hint, Map<String, Object> details) {
        this(code, message, hint, details, null);
    }

    /** Returns a refusal whose hint is a remedy's. */
    public static Refusal of(ErrorCode code, String message, Remedy remedy) {
        return new Refusal(code, message, remedy.hint(), Map.of(), remedy);
    }

    /** Returns a fault in the form of a refusal, for a caller that passes both on alike. */
    public static Refusal of(CoordException fault) {
        return fault instanceof RefusedException refused
                ? refused.reason()
                : new Refusal(fault.code(), fault.getMessage(), fault.hint(), Map.of(), fault.remedy());
    }

    /** Returns a refusal with no details. */
    public static Refusal of(ErrorCode code, String message, String hint) {
        return new Refusal(code, message, hint, Map.of());
    }

    /** Returns this refusal with one more detail. */
    public Refusal with(String name, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(details);
        more.put(name, value);
        return new Refusal(code, message, hint, more, remedy);
    }

    @Override
    public String toString() {
        return message + " " + hint;
    }
}
