package dev.coord.queue;

/** The result of a check. Only {@link Passed} lets anything land. */
public sealed interface Verdict {
    /** The candidate is good. */
    record Passed() implements Verdict {}

    /** The check ran to its end and found fault. */
    record Failed(String summary) implements Verdict {}

    /** The check was stopped before it had an answer. */
    record TimedOut(String summary) implements Verdict {}

    /** The check never judged the candidate: its program is missing, say, or the set-up failed. */
    record CouldNotRun(String summary) implements Verdict {}

    /** Returns a pass. */
    static Verdict passed() {
        return new Passed();
    }

    /** Returns a failure, with a few lines for the change's author. */
    static Verdict failed(String summary) {
        return new Failed(summary);
    }

    /** Returns whether this is a pass. */
    default boolean isPass() {
        return this instanceof Passed;
    }

    /** Returns what went wrong; nothing for a pass. */
    default String summary() {
        return "";
    }
}
