package dev.coord.spi.store;

import java.time.Instant;

/** What became of one commit. */
public sealed interface CommitResult {
    /**
     * It is stored and flushed.
     *
     * @param lastSeq the number of the newest event once this commit's own were appended
     */
    record Applied(long revision, Instant at, long lastSeq) implements CommitResult {}

    /** It was not applied, since a key was not as expected. */
    record Conflict() implements CommitResult {}

    /** It was not applied, since the store's time was outside its window. */
    record OutsideWindow() implements CommitResult {}

    /** It was not applied, and never could be, since it is past a limit. */
    record Invalid(String reason) implements CommitResult {}

    /** It may have been applied, and may still be until its deadline. */
    record Unknown(String reason) implements CommitResult {}
}
