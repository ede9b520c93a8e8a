package dev.coord.core.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.coord.Durations;
import dev.coord.Id;
import dev.coord.Token;
import dev.coord.task.JsonData;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How small values appear in JSON: times, durations, ids, paths and enum constants as text, and tokens as numbers. */
final class ValueFormats extends SimpleModule {
    /** The attribute that holds the revision which wrote the value being read. */
    static final String REVISION = "revision";

    ValueFormats() {
        writeAsText(Instant.class, Times::format);
        writeAsText(Duration.class, Durations::format);
        writeAsText(LocalDate.class, LocalDate::toString);
        addDeserializer(LocalDate.class, fromText(LocalDate::parse));
        writeAsText(Path.class, Path::toString);
        writeAsText(Id.class, Id::value);
        writeAsText(Enum.class, Json::word);
        addDeserializer(Instant.class, fromText(Times::parse));
        addDeserializer(Duration.class, fromText(Durations::parse));
        addDeserializer(Path.class, fromText(Path::of));
        addSerializer(JsonData.class, new JsonSerializer<>() {
            @Override
            public void serialize(JsonData data, JsonGenerator out, SerializerProvider provider) throws IOException {
                UserJson.write(data, out);
            }
        });
        addDeserializer(JsonData.class, new JsonDeserializer<>() {
            @Override
            public JsonData deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return new JsonData(UserJson.copy(in));
            }
        });
        addSerializer(Token.class, new JsonSerializer<>() {
            @Override
            public void serialize(Token token, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeNumber(token.value());
            }
        });
        addDeserializer(Token.class, new JsonDeserializer<>() {
            @Override
            public Token deserialize(JsonParser in, DeserializationContext context) throws IOException {
                Token token = new Token(context.readValue(in, Long.class));
                return token.equals(Json.PENDING_TOKEN) && context.getAttribute(REVISION) instanceof Long revision
                        ? new Token(revision)
                        : token;
            }
        });
    }

    @Override
    public void setupModule(SetupContext context) {
        super.setupModule(context);
        context.addDeserializers(new Deserializers.Base() {
            @Override
            public JsonDeserializer<?> findEnumDeserializer(
                    Class<?> type, DeserializationConfig config, BeanDescription bean) {
                return fromText(text -> Json.constant(type, text));
            }

            @Override
            public @Nullable JsonDeserializer<?> findBeanDeserializer(
                    JavaType type, DeserializationConfig config, BeanDescription bean) {
                return type.isTypeOrSubTypeOf(Id.class) ? fromText(text -> Json.id(type.getRawClass(), text)) : null;
            }
        });
    }

    private <T> void writeAsText(Class<T> type, Function<T, String> format) {
        addSerializer(type, new JsonSerializer<T>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeString(format.apply(value));
            }
        });
    }

    static <T> JsonDeserializer<T> fromText(Function<String, T> parse) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return parse.apply(context.readValue(in, String.class));
            }
        };
    }
}
