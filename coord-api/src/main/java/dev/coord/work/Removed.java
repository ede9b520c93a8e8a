package dev.coord.work;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worktree that was removed. Its branch is kept.
 *
 * @param snapshot a Git revision with the working tree's files; null in a dry run
 * @param ignoredFiles the directory with a copy of its ignored files and small ignored directories, if it had any
 * @param notKept the ignored directories that go without a copy, relative to its root; a dry run names them too
 */
public record Removed(
        Path path, @Nullable String snapshot, @Nullable Path ignoredFiles, List<String> notKept) {
    public Removed {
        // An answer that an earlier release stored has none.
        notKept = notKept == null ? List.of() : List.copyOf(notKept);
    }

    /** Describes a removal that kept everything. */
    public Removed(Path path, @Nullable String snapshot, @Nullable Path ignoredFiles) {
        this(path, snapshot, ignoredFiles, List.of());
    }
}
