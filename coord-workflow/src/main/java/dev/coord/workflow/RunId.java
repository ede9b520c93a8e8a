package dev.coord.workflow;

import dev.coord.Id;
import dev.coord.Limits;

/** The name of one run of a workflow. */
public record RunId(String value) implements Id {
    public RunId {
        Limits.name("run id", value);
    }

    @Override
    public String toString() {
        return value;
    }
}
