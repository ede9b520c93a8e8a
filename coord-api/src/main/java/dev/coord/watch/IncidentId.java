package dev.coord.watch;

import dev.coord.Id;
import dev.coord.Limits;

/** The name of an incident, such as {@code i7}. */
public record IncidentId(String value) implements Id {
    public IncidentId {
        Limits.name("incident id", value);
    }

    @Override
    public String toString() {
        return value;
    }
}
