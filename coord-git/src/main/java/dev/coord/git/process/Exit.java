package dev.coord.git.process;

import dev.coord.Durations;
import java.time.Duration;

/** How a child process ended. Only {@link Exited} is a verdict. */
public sealed interface Exit {
    /** It ended by itself. A signal reads as 128 plus its number. */
    record Exited(int status) implements Exit {}

    /** It ran past its timeout, and was ended. */
    record TimedOut(Duration timeout) implements Exit {}

    /** It was ended by {@link Child#cancel()}. */
    record Cancelled() implements Exit {}

    /** Returns whether it ended by itself with status 0. */
    default boolean succeeded() {
        return this instanceof Exited exited && exited.status() == 0;
    }

    /** Returns words that follow a program's name, such as "exited with status 1". */
    default String describe() {
        if (this instanceof Exited exited) {
            return "exited with status " + exited.status();
        }
        return this instanceof TimedOut late ? "ran longer than " + Durations.format(late.timeout()) : "was cancelled";
    }
}
