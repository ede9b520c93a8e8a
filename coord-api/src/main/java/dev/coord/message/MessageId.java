package dev.coord.message;

import dev.coord.Id;
import dev.coord.Limits;

/** The name of a message. */
public record MessageId(String value) implements Id {
    public MessageId {
        Limits.name("message id", value);
    }

    @Override
    public String toString() {
        return value;
    }
}
