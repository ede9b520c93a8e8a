package dev.coord.git.hook;

import java.nio.file.Path;
import java.util.List;

/**
 * What guards a repository.
 *
 * @param directory where Git looks for its hooks
 * @param hooks those of coord's guards that Git runs
 * @param targets the branches that they guard; none unless every guard that the repository needs is in force
 * @param overrides every move that was let through by name, oldest first
 */
public record HookStatus(Path directory, List<String> hooks, List<String> targets, List<OverriddenMove> overrides) {
    public HookStatus {
        hooks = List.copyOf(hooks);
        targets = List.copyOf(targets);
        overrides = List.copyOf(overrides);
    }
}
