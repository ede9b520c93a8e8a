package dev.coord.testkit.sim;

/** The kinds of place at which a schedule can make a move. */
enum Point {
    WAKE,
    READ,
    COMMIT,
    REPLY,
    STEP,
    CHOICE
}
