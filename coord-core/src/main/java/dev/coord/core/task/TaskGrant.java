package dev.coord.core.task;

import dev.coord.claim.Overlap;
import dev.coord.lease.Grant;
import dev.coord.task.Task;
import java.util.List;

/**
 * A task that was granted, renewed or revived.
 *
 * @param lease on the grant's own branch
 * @param claims the patterns that it claims
 * @param earlierBranches those of the task's earlier grants, newest first; a holder may have died before making its own
 * @param revived whether the lease had run out
 */
public record TaskGrant(
        Task task,
        Grant lease,
        List<String> claims,
        List<Overlap> overlaps,
        List<String> earlierBranches,
        boolean revived) {}
