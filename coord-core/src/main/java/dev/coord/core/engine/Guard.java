package dev.coord.core.engine;

/**
 * A key that stands for a set of records. A scan cannot notice a record that appears after it, so a decision over a set
 * calls {@link Tx#guard} before it scans, and every change that could alter that decision calls {@link Tx#bump}.
 */
public record Guard(Row<Boolean> row) {
    private static final Table<Boolean> GUARDS = new Table<>("guard", Boolean.class);

    /** Returns the guard with this name, such as {@code of("claims", repository)}. */
    public static Guard of(Object... parts) {
        return new Guard(GUARDS.at(parts));
    }
}
