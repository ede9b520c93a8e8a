package dev.coord.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words under headings, each a fact that programs depend on. In a file, a heading's words are indented beneath it. */
final class Pins {
    private static final int WIDTH = 120;
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z");

    private final Map<String, Set<String>> sections = new TreeMap<>();

    static Pins parse(String text) {
        Pins pins = new Pins();
        String heading = "";
        for (String line : text.lines()
                .filter(each -> !each.isBlank() && !each.startsWith("#"))
                .toList()) {
            if (line.startsWith(" ")) {
                pins.add(heading, List.of(line.strip().split(" +", -1)));
            } else {
                heading = line;
                pins.add(heading, List.of());
            }
        }
        return pins;
    }

    void add(String heading, Collection<String> words) {
        sections.computeIfAbsent(heading, absent -> new TreeSet<>()).addAll(words);
    }

    void addAll(Pins other) {
        other.sections.forEach(this::add);
    }

    /** Adds each field of an object as {@code path:type}. A null or an empty list is its path alone. */
    void addFields(String heading, JsonNode object) {
        add(heading, fields("", object).toList());
    }

    Set<String> headings() {
        return sections.keySet();
    }

    /** Returns what is pinned here and not found there. */
    List<String> missingFrom(Pins found) {
        List<String> missing = new ArrayList<>();
        sections.forEach((heading, words) -> {
            Set<String> present = found.sections.get(heading);
            if (present == null) {
                missing.add(heading);
            } else {
                words.stream()
                        .filter(word -> !present.contains(word) && !isImplied(word, present))
                        .forEach(word -> missing.add(heading + ": " + word));
            }
        });
        return missing;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        sections.forEach((heading, words) -> {
            text.append('\n').append(heading);
            int column = WIDTH;
            for (String word : words) {
                if (!isImplied(word, words)) {
                    if (column + 1 + word.length() > WIDTH) {
                        text.append("\n ");
                        column = 1;
                    }
                    text.append(' ').append(word);
                    column += 1 + word.length();
                }
            }
        });
        return text + "\n";
    }

    /** A bare path says only that the field is there, as does any word about its type or its parts. */
    private static boolean isImplied(String path, Set<String> words) {
        return words.stream()
                .anyMatch(word -> Stream.of(":", ".", "[]").anyMatch(next -> word.startsWith(path + next)));
    }

    private static Stream<String> fields(String path, JsonNode value) {
        if (value.isValueNode() && !value.isNull()) {
            return Stream.of(path + ":" + type(value));
        }
        if (value.isEmpty()) {
            return Stream.of(path + (value.isArray() ? "[]" : "")).filter(word -> !word.isEmpty());
        }
        return value.isArray()
                ? value.valueStream().flatMap(item -> fields(path + "[]", item))
                : value.propertyStream()
                        .flatMap(
                                field -> fields(path + (path.isEmpty() ? "" : ".") + field.getKey(), field.getValue()));
    }

    private static String type(JsonNode value) {
        if (!value.isTextual()) {
            return value.isBoolean() ? "boolean" : "number";
        }
        if (TIME.matcher(value.asText()).matches()) {
            return "time";
        }
        // A sentence may begin with a path.
        return value.asText().matches("/.*[^.]") ? "path" : "string";
    }
}
