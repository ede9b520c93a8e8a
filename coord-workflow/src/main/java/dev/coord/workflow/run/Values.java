package dev.coord.workflow.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import dev.coord.workflow.definition.Type;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Checks values against their declared types, and keeps what goes into a checkpoint small. */
final class Values {
    /** The most that a step may receive or produce, as JSON. */
    static final int STEP_BYTES = 64 << 10;

    private static final int TEXT_CHARS = 4000;
    private static final int REASON_CHARS = 400;

    private Values() {}

    /** Returns what a person gave. Every field must be there, and no other. */
    static Map<String, Object> given(String what, Map<String, Type> types, Map<String, ?> given) {
        for (String name : given.keySet()) {
            if (!types.containsKey(name)) {
                throw NotAppliedException.invalid(what + " has no field " + Limits.quote(name) + ".", expected(types));
            }
        }
        return bounded(what, fit(what, types, given, Type::fitTyped));
    }

    /** Returns the declared fields of a step's output, each long text cut down to its start and end. */
    static Map<String, Object> produced(Map<String, Type> types, Map<?, ?> output, Path fullOutput) {
        Map<String, Object> fields = fit("The output", types, output, Type::fit);
        fields.replaceAll((name, value) -> summary(value, fullOutput));
        return bounded("The output", fields);
    }

    static Map<String, Object> bounded(String what, Map<String, Object> values) {
        if (bytes(values) > STEP_BYTES) {
            throw NotAppliedException.invalid(
                    what + " is larger than " + STEP_BYTES + " bytes as JSON.", "Pass the name of a file instead.");
        }
        return Collections.unmodifiableMap(values);
    }

    static int bytes(Object value) {
        return Json.write(value).getBytes(UTF_8).length;
    }

    /** Returns a reason as one short line of well-formed text. */
    static String reason(String text) {
        return cut(
                new String(text.getBytes(UTF_8), UTF_8)
                        .replaceAll("[\\p{Cc} ]+", " ")
                        .strip(),
                REASON_CHARS,
                " [...] ");
    }

    private static Map<String, Object> fit(
            String what, Map<String, Type> types, Map<?, ?> values, BiFunction<Type, Object, Optional<Object>> fit) {
        Map<String, Object> fields = new LinkedHashMap<>();
        types.forEach((name, type) -> {
            Object value = values.get(name);
            if (value == null) {
                throw NotAppliedException.invalid(what + " lacks the field " + name + ".", expected(types));
            }
            fields.put(
                    name,
                    fit.apply(type, value)
                            .orElseThrow(() -> NotAppliedException.invalid(
                                    what + " has " + (value instanceof String ? "the text " : "")
                                            + Limits.quote(value.toString()) + " for " + name + ", which must be "
                                            + type + ".",
                                    expected(types))));
        });
        return fields;
    }

    private static String expected(Map<String, Type> types) {
        return types.isEmpty()
                ? "Give no fields."
                : types.entrySet().stream()
                        .map(field -> field.getKey() + " (" + field.getValue() + ")")
                        .collect(Collectors.joining(", ", "The fields are: ", "."));
    }

    private static Object summary(Object value, Path fullOutput) {
        if (value instanceof List<?> items) {
            return items.stream().map(item -> summary(item, fullOutput)).toList();
        }
        return value instanceof String text
                ? cut(text, TEXT_CHARS, "\n[cut; all of it is in " + fullOutput + "]\n")
                : value;
    }

    private static String cut(String text, int most, String mark) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most / 2))
                        + mark
                        + text.substring(text.offsetByCodePoints(text.length(), -most / 2));
    }
}
