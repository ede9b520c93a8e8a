package dev.coord.work;

import java.nio.file.Path;
import java.util.List;

/** What one {@linkplain Worktrees#gc collection} removed, and what it left and why. */
public record Collected(List<Removed> removed, List<Skipped> skipped) {
    public Collected {
        removed = List.copyOf(removed);
        skipped = List.copyOf(skipped);
    }

    /** A worktree that was left; the reason names the setting or option that would change that. */
    public record Skipped(Path path, String reason) {}
}
