package dev.coord.workflow.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The type of a field: a scalar, or a list of them. There are no maps, since no check could show that a key is there. A
 * value is a {@code String}, a {@code Long}, a {@code Double}, a {@code Boolean} or a list of one of those.
 */
public record Type(Scalar scalar, boolean isList) {
    static final Type STRING = new Type(Scalar.STRING, false);
    static final Type BOOL = new Type(Scalar.BOOL, false);

    /** What a list may hold. */
    public enum Scalar {
        STRING,
        INT,
        DOUBLE,
        BOOL
    }

    static List<Type> all() {
        return Stream.of(Scalar.values())
                .flatMap(scalar -> Stream.of(new Type(scalar, false), new Type(scalar, true)))
                .toList();
    }

    /** Returns the type of this name, such as {@code list<string>}. */
    public static Type named(String name) {
        List<String> names = all().stream().map(Type::toString).toList();
        if (!names.contains(name)) {
            throw NotAppliedException.invalid(
                    "There is no type " + Limits.quote(name) + ".",
                    Problems.suggest(name, names, "The types are string, int, double, bool, and list<T> of those."));
        }
        return all().get(names.indexOf(name));
    }

    Type list() {
        return new Type(scalar, true);
    }

    Type item() {
        return new Type(scalar, false);
    }

    /** Returns a value in its usual form, if it is of this type. */
    public Optional<Object> fit(@Nullable Object value) {
        if (isList) {
            if (!(value instanceof List<?> items)) {
                return Optional.empty();
            }
            List<Object> fitted =
                    items.stream().flatMap(one -> item().fit(one).stream()).toList();
            return fitted.size() == items.size() ? Optional.of(fitted) : Optional.empty();
        }
        return Optional.ofNullable(
                switch (scalar) {
                    case STRING ->
                        value instanceof String text && UTF_8.newEncoder().canEncode(text) ? text : null;
                    case BOOL -> value instanceof Boolean ? value : null;
                    case INT ->
                        value instanceof Long || value instanceof Integer
                                ? (Object) ((Number) value).longValue()
                                : null;
                    case DOUBLE ->
                        value instanceof Number number && Double.isFinite(number.doubleValue())
                                ? (Object) number.doubleValue()
                                : null;
                });
    }

    /** Does what {@link #fit} does, but reads text as JSON unless this type is {@code string}, as a person types it. */
    public Optional<Object> fitTyped(@Nullable Object value) {
        if (equals(STRING) || !(value instanceof String text)) {
            return fit(value);
        }
        try {
            return fit(parse(text));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** Returns the one JSON value in a text. A whole number of any size is read, and judged later by its field's type. */
    public static @Nullable Object parse(String json) throws JsonProcessingException {
        return Json.mapper()
                .readerFor(Object.class)
                .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .without(DeserializationFeature.USE_LONG_FOR_INTS)
                .readValue(json);
    }

    @Override
    public String toString() {
        return isList ? "list<" + Json.word(scalar) + ">" : Json.word(scalar);
    }
}
