package dev.coord.spi.worktree;

import dev.coord.CommitId;
import java.nio.file.Path;

/** A directory with a branch checked out in it. */
public record Checkout(Path path, String branch, CommitId head) {}
