package dev.coord.runtime.yaml;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import java.util.function.Supplier;

/** Where something stands in a file. Lines and columns count from 1. */
public record FilePosition(String file, int line, int column) {
    /** Returns the error for what stands here. */
    public NotAppliedException invalid(String message, String hint) {
        return NotAppliedException.invalid(this + ": " + message, hint);
    }

    /** Returns what {@code step} makes of the text that stands here, and adds this place to its complaint. */
    public <T> T blame(Supplier<T> step) {
        try {
            return step.get();
        } catch (NotAppliedException e) {
            throw e.code() == ErrorCode.INVALID && !e.getMessage().startsWith(file + ":")
                    ? invalid(e.getMessage(), e.hint())
                    : e;
        }
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
