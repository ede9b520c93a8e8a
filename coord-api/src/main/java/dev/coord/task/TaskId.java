package dev.coord.task;

import dev.coord.Id;
import dev.coord.Limits;

/** The name of a task, exactly as it was typed. */
public record TaskId(String value) implements Id {
    public TaskId {
        Limits.name("task id", value);
    }

    @Override
    public String toString() {
        return value;
    }
}
