package dev.coord.runtime.yaml;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.coord.Durations;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.runtime.text.ShellWords;
import dev.coord.runtime.text.Spelling;
import dev.coord.task.JsonData;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value in a file, or the absence of one. Asking for the wrong type throws an error with its place and its key. */
public final class YamlValue {
    record Items(List<YamlValue> values) {}

    record Entries(Map<String, YamlValue> values, Map<String, FilePosition> keys) {
        static Entries of(List<YamlValue> keysAndValues) {
            Entries entries = new Entries(new LinkedHashMap<>(), new LinkedHashMap<>());
            for (int i = 0; i < keysAndValues.size(); i += 2) {
                YamlValue key = keysAndValues.get(i).named("A key");
                FilePosition first = entries.keys.putIfAbsent(key.text(), key.place);
                if (first != null) {
                    throw key.place.invalid(
                            "The key " + Limits.quote(key.text()) + " is already on line " + first.line() + ".",
                            "Keep one of the two.");
                }
                entries.values.put(key.text(), keysAndValues.get(i + 1));
            }
            return entries;
        }

        /** Returns these entries with those that a {@code <<} key brings. Their own win, and then the first. */
        Entries merged() {
            YamlValue sources = values.remove("<<");
            if (sources != null) {
                keys.remove("<<");
                for (YamlValue source : sources.named("<<").items()) {
                    source.mapping().values.forEach(values::putIfAbsent);
                    source.mapping().keys.forEach(keys::putIfAbsent);
                }
            }
            return this;
        }
    }

    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,100})?([eE][-+]?\\d{1,3})?");

    private final FilePosition place;
    private final String name;
    private final @Nullable Object content;
    private final boolean isUnquoted;

    YamlValue(FilePosition place, String name, @Nullable Object content) {
        this(place, name, content, false);
    }

    YamlValue(FilePosition place, String name, @Nullable Object content, boolean isUnquoted) {
        this.isUnquoted = isUnquoted;
        this.place = place;
        this.name = name;
        this.content = content;
    }

    /** Returns where it stands, or for an absent one, where its parent does. */
    public FilePosition place() {
        return place;
    }

    /** Returns where a key of this mapping stands, or if it has no such key, where the mapping does. */
    public FilePosition placeOfKey(String key) {
        return mapping().keys.getOrDefault(key, place);
    }

    /** Returns whether there is a value; an empty one and {@code null} count as none. */
    public boolean isPresent() {
        return content != null;
    }

    /** Returns whether it is a list. */
    public boolean isList() {
        return content instanceof Items;
    }

    /** Returns whether it is a mapping. */
    public boolean isMapping() {
        return content instanceof Entries;
    }

    /** Reads the value if there is one. A complaint of {@code read} gets this value's place. */
    public <T> Optional<T> map(Function<YamlValue, T> read) {
        return isPresent() ? Optional.of(place.blame(() -> read.apply(this))) : Optional.empty();
    }

    /** Returns a scalar exactly as it was typed, so that {@code 007} and {@code no} stay text. */
    public String text() {
        if (content instanceof String text) {
            return text;
        }
        throw expected("text");
    }

    /** Returns a whole number. */
    public int integer() {
        if (content instanceof String text && text.matches("[-+]?\\d{1,9}")) {
            return Integer.parseInt(text);
        }
        throw expected("a whole number");
    }

    /** Returns {@code true} or {@code false}. */
    public boolean bool() {
        if (content instanceof String text && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return Boolean.parseBoolean(text);
        }
        throw expected("true or false");
    }

    /** Returns a duration such as {@code 30m}. */
    public Duration duration() {
        return place.blame(() -> Durations.parse(text()));
    }

    /** Returns a command: a list of words, or one string split as a shell would split it. */
    public List<String> command() {
        List<String> words = isList() ? texts() : place.blame(() -> ShellWords.split(text()));
        if (words.isEmpty() || words.get(0).isEmpty()) {
            throw expected("a command");
        } else if (texts().stream().anyMatch(word -> word.indexOf(0) >= 0)) {
            throw place.invalid(name + " holds a NUL character, which no program can be given.", "Remove it.");
        }
        return words;
    }

    /** Returns a list's items: none if it is absent, and itself if it is a single value. */
    public List<YamlValue> items() {
        if (content instanceof Items items) {
            return items.values.stream().map(item -> item.named(name + "[]")).toList();
        }
        return isPresent() ? List.of(this) : List.of();
    }

    /** Returns a list's items as text. */
    public List<String> texts() {
        return items().stream().map(YamlValue::text).toList();
    }

    /** Returns a mapping whose keys are the user's own, in the file's order; none if it is absent. */
    public Map<String, YamlValue> entries() {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        mapping().values.keySet().forEach(key -> entries.put(key, get(key)));
        return entries;
    }

    /** Returns this mapping if it has no keys but these; an unknown key is an error that names the nearest known one. */
    public YamlValue withKeys(String... known) {
        mapping().keys.forEach((key, at) -> {
            if (!List.of(known).contains(key)) {
                throw at.invalid(
                        "Unknown key " + Limits.quote(key) + (name.isEmpty() ? "" : " in " + name)
                                + ". The nearest known key is " + Spelling.nearest(key, List.of(known)) + ".",
                        "The keys here are: " + String.join(", ", known));
            }
        });
        return this;
    }

    /** Returns the value of a key, which may be absent. */
    public YamlValue get(String key) {
        YamlValue value = mapping().values.get(key);
        String path = name.isEmpty() ? key : name + "." + key;
        return value == null ? new YamlValue(place, path, null) : value.named(path);
    }

    /** Returns a number, which may have a fraction. */
    public BigDecimal number() {
        if (content instanceof String text && NUMBER.matcher(text).matches()) {
            return new BigDecimal(text);
        }
        throw expected("a number");
    }

    /** Returns this as JSON, in which only what has no quotes is a number or a truth value. */
    public JsonData json() {
        return place.blame(() -> JsonData.of(plain()));
    }

    private Object plain() {
        if (content instanceof String text) {
            boolean isTyped = isUnquoted
                    && (text.equals("true")
                            || text.equals("false")
                            || NUMBER.matcher(text).matches());
            return isTyped ? new RawValue(text) : text;
        }
        if (isMapping()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            entries().forEach((key, value) -> fields.put(key, value.plain()));
            return fields;
        }
        return isList() ? items().stream().map(YamlValue::plain).toList() : new RawValue("null");
    }

    private Entries mapping() {
        if (content == null) {
            return Entries.of(List.of());
        }
        if (content instanceof Entries entries) {
            return entries;
        }
        throw expected("a mapping of keys to values");
    }

    /** Returns this value under the name by which complaints call it. */
    public YamlValue named(String newName) {
        return new YamlValue(place, newName, content, isUnquoted);
    }

    private NotAppliedException expected(String what) {
        String subject = name.isEmpty() ? "The file" : name;
        String found = content instanceof String text ? Limits.quote(text) : isList() ? "a list" : "a mapping";
        return place.invalid(
                isPresent() ? subject + " must be " + what + ", not " + found + "." : subject + " is missing.",
                "Give " + what + ".");
    }
}
