package dev.coord.core.agent;

import dev.coord.core.claim.PatternReader;
import dev.coord.core.mutex.LocalWaiters;
import dev.coord.task.TaskSettings;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What the agents of one coordinator share in one repository.
 *
 * @param existingBranches the branches that Git already has, which a new one must not collide with
 */
public record SharedMechanisms(
        LocalWaiters localWaiters,
        PatternReader patterns,
        TaskSettings tasks,
        Supplier<Set<String>> existingBranches) {}
