package dev.coord.workflow;

/** Where a run is in its life. */
public enum RunState {
    /** It has work to do. It advances only while a runner drives it. */
    RUNNING,
    /** A person has to answer a question. */
    WAITING,
    /** It reached {@code stop: succeeded}. */
    SUCCEEDED,
    /** It reached {@code stop: failed}, or a failure that no edge leads away from. */
    FAILED,
    /** It was cancelled. */
    CANCELLED;

    /** Returns whether the run will never change again. */
    public boolean hasEnded() {
        return this != RUNNING && this != WAITING;
    }
}
