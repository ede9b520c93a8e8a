package dev.coord.work;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A directory on this machine that has a manifest.
 *
 * @param handOver what it took over from an earlier holder of its task, if anything
 */
public record Worktree(
        Path path,
        Manifest manifest,
        Origin origin,
        @Nullable HandOver handOver) {
    /** How the directory came to coord. */
    public enum Origin {
        /** coord made it. */
        CREATED,
        /** Somebody else made it, and gave it to coord, which may now remove it. */
        ADOPTED,
        /** A task was started in place in it. coord never removes it. */
        BORROWED
    }
}
