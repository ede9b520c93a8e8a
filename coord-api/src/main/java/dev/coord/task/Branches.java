package dev.coord.task;

import dev.coord.Outcome;
import dev.coord.lease.Lease;
import java.time.Duration;
import java.util.List;

/**
 * Hands out branch names, so that no two agents pick the same one. It never touches Git's own branches.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Branches {
    /** Allocates a name from the configured pattern, with a suffix if that name is taken. The slug may be empty. */
    Branch allocate(TaskId task, String slug);

    /** Allocates this very name. Refused if it is taken, or lacks an allowed prefix. */
    Outcome<Branch> allocateNamed(TaskId task, String branch);

    /** Allocates a name as {@link #allocate} does, and leases it in the same commit. */
    Lease allocateAndLease(TaskId task, String slug, Duration ttl);

    /** Returns the allocations, by name. */
    List<Branch> list();

    /** Ends an allocation. Refused while the branch is leased. */
    Outcome<Branch> release(String branch);
}
