package dev.coord.workflow.definition;

import org.jspecify.annotations.Nullable;

/** A way out of a step. */
public record Edge(Kind kind, @Nullable LocatedText condition, LocatedText to) {
    /** When it is taken. */
    public enum Kind {
        /** The step succeeded, and this is the first edge whose condition holds. */
        NEXT,
        /** The step failed, and produced nothing. */
        ON_FAILURE,
        /** The step was not run, since it has had its {@code max_visits}. */
        ON_EXHAUSTED
    }
}
