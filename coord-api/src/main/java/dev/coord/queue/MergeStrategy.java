package dev.coord.queue;

/** The shape that an entry takes on the target. Either way it is one first-parent commit. */
public enum MergeStrategy {
    /** A merge commit, whose second parent is the entry's commit. */
    MERGE,
    /** A commit with one parent, which holds all of the entry's changes. */
    SQUASH
}
