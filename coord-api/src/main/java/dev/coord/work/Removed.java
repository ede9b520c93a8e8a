package dev.coord.work;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A worktree that was removed. Its branch is kept.
 *
 * @param snapshot a Git revision with the working tree's files; null in a dry run
 * @param ignoredFiles the directory with a copy of its ignored files, such as {@code .env}, if it had any
 */
public record Removed(
        Path path, @Nullable String snapshot, @Nullable Path ignoredFiles) {}
