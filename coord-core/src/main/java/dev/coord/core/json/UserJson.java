package dev.coord.core.json;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.coord.NotAppliedException;
import dev.coord.spi.text.JsonBinding;
import dev.coord.task.JsonData;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.function.Function;

/** Users' own values as JSON. It shares none of the conventions of coord's records, and keeps numbers exact. */
public final class UserJson implements JsonBinding {
    /** Well within what Jackson reads and writes, with room for the records around the value. */
    private static final int DEEPEST = 64;

    private static final ObjectMapper MAPPER = JsonMapper.builder(new JsonFactoryBuilder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .build())
            .addModule(times())
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    @Override
    public String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw NotAppliedException.invalid(
                    "A " + value.getClass().getName() + " has no JSON form: " + e.getOriginalMessage(),
                    "Give a record, a map, a list or a plain value.");
        }
    }

    @Override
    public String normalize(String json) {
        try (JsonParser in = MAPPER.createParser(json)) {
            String line = in.nextToken() == null ? null : copy(in);
            if (line == null || in.nextToken() != null) {
                throw notJson("it is not exactly one value");
            }
            return line;
        } catch (JsonProcessingException e) {
            throw notJson(e.getOriginalMessage());
        } catch (IOException | NumberFormatException e) {
            throw notJson(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public <T> T read(String json, Class<T> type) {
        T value;
        try {
            value = MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw misfit(type, e.getOriginalMessage());
        }
        if (value == null) {
            throw misfit(type, "it is null");
        }
        return value;
    }

    /** Returns the value at which a parser stands as one line, and leaves the parser on its last token. */
    static String copy(JsonParser in) throws IOException {
        StringWriter line = new StringWriter();
        try (JsonGenerator out = MAPPER.createGenerator(line)) {
            copy(in, out);
        }
        return line.toString();
    }

    static void write(JsonData data, JsonGenerator out) throws IOException {
        try (JsonParser in = MAPPER.createParser(data.json())) {
            in.nextToken();
            copy(in, out);
        }
    }

    private static void copy(JsonParser in, JsonGenerator out) throws IOException {
        int depth = 0;
        do {
            out.copyCurrentEventExact(in);
            depth += in.currentToken().isStructStart() ? 1 : in.currentToken().isStructEnd() ? -1 : 0;
        } while (depth > 0 && in.nextToken() != null);
    }

    private static SimpleModule times() {
        SimpleModule module = new SimpleModule();
        asText(module, Instant.class, Instant::parse);
        asText(module, Duration.class, Duration::parse);
        asText(module, LocalDate.class, LocalDate::parse);
        asText(module, LocalDateTime.class, LocalDateTime::parse);
        asText(module, OffsetDateTime.class, OffsetDateTime::parse);
        asText(module, ZonedDateTime.class, ZonedDateTime::parse);
        return module;
    }

    private static <T> void asText(SimpleModule module, Class<T> type, Function<String, T> parse) {
        module.addSerializer(type, ToStringSerializer.instance).addDeserializer(type, ValueFormats.fromText(parse));
    }

    private static NotAppliedException notJson(String why) {
        return NotAppliedException.invalid(
                "The data is not JSON: " + why + ".", "Give one value, such as {\"ticket\": 7}.");
    }

    private static NotAppliedException misfit(Class<?> type, String why) {
        return NotAppliedException.invalid(
                "The data does not fit " + type.getName() + ": " + why,
                "Read it as the type that it was written from.");
    }
}
