package dev.coord.queue;

/** What the reviews of an entry add up to. */
public enum Consent {
    /** It has the approvals that the target asks for, which may be none, and nobody objects. */
    GIVEN,
    /** Somebody objects, which outweighs any number of approvals. */
    OBJECTED,
    /** Too few have answered. Silence is neither yes nor no. */
    UNKNOWN
}
