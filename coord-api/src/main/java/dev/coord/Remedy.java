package dev.coord;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The operation that a refusal or a fault calls for. The command line words it as a command, and a toolbox as a tool.
 *
 * @param advice what it would achieve, without a full stop, such as {@code Take other work}
 * @param operation its name on the command line, such as {@code task retry}
 * @param subject what it acts on, such as a task's id
 * @param options its further inputs by name; a flag has an empty value, and capitals stand for a value to choose
 */
public record Remedy(
        String advice, String operation, @Nullable String subject, Map<String, String> options) {
    public Remedy {
        options = Collections.unmodifiableMap(new LinkedHashMap<>(options));
    }

    /** Returns a remedy with no inputs. */
    public static Remedy of(String advice, String operation) {
        return new Remedy(advice, operation, null, Map.of());
    }

    /** Returns this remedy with what it acts on. */
    public Remedy on(Object what) {
        return new Remedy(advice, operation, what.toString(), options);
    }

    /** Returns this remedy with one more input. */
    public Remedy with(String option, Object value) {
        Map<String, String> more = new LinkedHashMap<>(options);
        more.put(option, value.toString());
        return new Remedy(advice, operation, subject, more);
    }

    /** Returns this remedy with a flag set. */
    public Remedy with(String flag) {
        return with(flag, "");
    }

    /** Returns the advice as a sentence that names no command. */
    public String hint() {
        return advice + ".";
    }
}
