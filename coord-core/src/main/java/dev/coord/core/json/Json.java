package dev.coord.core.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.Id;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Remedy;
import dev.coord.Token;
import dev.coord.task.AgentUsage;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The JSON form of coord's records, the same in the store and at every door. A record's JSON is its components. */
public final class Json {
    /** Stands for the revision of the commit that writes it, which is not known until then. */
    public static final Token PENDING_TOKEN = new Token(-1);

    private static final TypeReference<LinkedHashMap<String, Object>> PLAIN = new TypeReference<>() {};
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new ValueFormats())
            .propertyNamingStrategy(new FieldNames())
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .withConfigOverride(
                    AgentUsage.class,
                    usage -> usage.setInclude(
                            JsonInclude.Value.construct(JsonInclude.Include.ALWAYS, JsonInclude.Include.ALWAYS)))
            .build();

    private Json() {}

    /** Returns the shared mapper. Do not configure it. */
    public static ObjectMapper mapper() {
        return MAPPER;
    }

    /** Returns a value as one line of JSON. */
    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    /** Returns a record or a map as a map of plain JSON values. */
    public static Map<String, Object> plain(Object value) {
        return MAPPER.convertValue(value, PLAIN);
    }

    /** Returns a time as ISO-8601 in UTC, with milliseconds. */
    public static String time(Instant time) {
        return Times.format(time);
    }

    /** Returns an enum constant's JSON form, such as {@code stale-token}. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the constant of an enum that has this JSON form. */
    public static <T> T constant(Class<T> type, String text) {
        List<String> words =
                Stream.of(type.getEnumConstants()).map(c -> word((Enum<?>) c)).toList();
        if (!words.contains(text)) {
            throw NotAppliedException.invalid(
                    Limits.quote(text) + " is not a known choice.", "Give one of: " + String.join(", ", words));
        }
        return type.getEnumConstants()[words.indexOf(text)];
    }

    /** Returns the {@link Id} of this type that has this JSON form. */
    public static <T> T id(Class<T> type, String text) {
        try {
            return type.getConstructor(String.class).newInstance(text);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof CoordException refused ? refused : new IllegalStateException(e);
        }
    }

    /** Returns JSON that is the same in every process, whatever the order of a map. */
    public static String writeSorted(Object value) {
        try {
            return MAPPER.writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS).writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
    }

    /** Reads what the commit at {@code revision} wrote; a pending token becomes that revision. */
    public static <T> T read(JsonNode json, Class<T> type, long revision) {
        try {
            return reader(type, revision).readValue(json);
        } catch (IOException e) {
            throw unreadable(type.getSimpleName(), e);
        }
    }

    /** Does the same with text. */
    public static <T> T read(String json, Class<T> type, long revision) {
        try {
            return reader(type, revision).readValue(json);
        } catch (IOException e) {
            throw unreadable(type.getSimpleName(), e);
        }
    }

    private static ObjectReader reader(Class<?> type, long revision) {
        return MAPPER.readerFor(type).withAttribute(ValueFormats.REVISION, revision);
    }

    /** Parses stored text. */
    public static JsonNode parse(String text, Object where) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw unreadable(where, e);
        }
    }

    private static NotAppliedException unreadable(Object what, IOException cause) {
        return NotAppliedException.of(
                ErrorCode.DAMAGED,
                "The store holds an unreadable value: " + what + ".",
                Remedy.of("Check it", "store verify"),
                cause);
    }
}
