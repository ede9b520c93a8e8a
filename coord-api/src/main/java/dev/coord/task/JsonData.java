package dev.coord.task;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.text.JsonBinding;
import java.util.ServiceLoader;

/**
 * JSON of your own, which coord stores with a task and does not interpret.
 *
 * <p>A record's JSON is its components. Times and durations are ISO-8601 text. On the module path, open the record's
 * package to {@code com.fasterxml.jackson.databind}.
 *
 * <pre>{@code
 * record Ticket(String url, int points) {}
 * TaskSpec spec = TaskSpec.of("login").withData(new Ticket("https://example.com/7", 3));
 * Ticket ticket = coord.agent("planner").tasks().add(spec).data(Ticket.class).orElseThrow();
 * }</pre>
 *
 * @param json one line, of at most {@value #MAX_BYTES} bytes
 */
public record JsonData(String json) {
    /** The largest value, in UTF-8 bytes. */
    public static final int MAX_BYTES = 64 * 1024;

    private static final JsonBinding BINDING = ServiceLoader.load(JsonBinding.class, JsonData.class.getClassLoader())
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("JsonData needs coord-core."));

    /**
     * Takes JSON text.
     *
     * @throws NotAppliedException if it is not one JSON value, or is too large
     */
    public JsonData {
        json = Limits.text("data", BINDING.normalize(json), MAX_BYTES);
    }

    /**
     * Returns the JSON of a record, a map, a list or a plain value.
     *
     * @throws NotAppliedException if it has no JSON form, or is too large
     */
    public static JsonData of(Object value) {
        return value instanceof JsonData data ? data : new JsonData(BINDING.write(value));
    }

    /**
     * Reads it as a type of your own, and ignores the fields that the type lacks.
     *
     * @throws NotAppliedException if it does not fit the type
     */
    public <T> T as(Class<T> type) {
        return BINDING.read(json, type);
    }

    @Override
    public String toString() {
        return json;
    }
}
