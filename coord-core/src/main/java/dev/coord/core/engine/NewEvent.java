package dev.coord.core.engine;

import dev.coord.core.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event to be stored with a commit: {@code Emit.event("lease", "LeaseGranted").with("token", tx.token())}. */
public final class NewEvent {
    final String source;
    final String kind;
    final Map<String, Object> data = new LinkedHashMap<>();

    private NewEvent(String source, String kind) {
        this.source = source;
        this.kind = kind;
    }

    /** Starts an event of a mechanism. */
    public static NewEvent event(String source, String kind) {
        return new NewEvent(source, kind);
    }

    /** Adds a field, unless the value is null. The value must have a {@link Json} form. */
    public NewEvent with(String field, @Nullable Object value) {
        if (value != null) {
            data.put(field, value);
        }
        return this;
    }

    /** Adds every field of a map of JSON values, null ones too. */
    public NewEvent withAll(Map<String, Object> fields) {
        data.putAll(fields);
        return this;
    }
}
