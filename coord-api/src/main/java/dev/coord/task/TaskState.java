package dev.coord.task;

/** Where a task is in its life. */
public enum TaskState {
    /** It waits for other tasks to be done. */
    BLOCKED,
    /** It can be started. */
    READY,
    /** An agent works on it. */
    HELD,
    /** Its change is in the merge queue. */
    SUBMITTED,
    /** It has landed, or was completed without a change. */
    DONE,
    /** It failed too often, and waits for a person. */
    PARKED,
    /** It is no longer wanted. The tasks that come after it stay blocked. */
    CANCELLED,
    /** Its agent has asked a question, and it waits for a person's {@linkplain Tasks#answer answer}. */
    ASKING
}
