package dev.coord.workflow.definition;

import dev.coord.runtime.yaml.FilePosition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The declaration of an input, or of what a step produces. Only an input has a {@code fallback}. */
public record Field(
        String name,
        Type type,
        FilePosition place,
        @Nullable Object fallback) {
    /** The field that says why a run took an {@code on_failure} or {@code on_exhausted} edge. */
    public static final String FAILURE = "failure";

    /** The field in which a {@code verify} step, or a person, says whether an effect took place. */
    public static final String HAPPENED = "happened";

    /** Returns the types of fields by their names. */
    public static Map<String, Type> types(List<Field> fields) {
        Map<String, Type> types = new LinkedHashMap<>();
        fields.forEach(field -> types.put(field.name, field.type));
        return types;
    }
}
