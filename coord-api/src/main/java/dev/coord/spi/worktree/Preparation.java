package dev.coord.spi.worktree;

import dev.coord.CommitId;
import dev.coord.work.Manifest;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The making of a worktree, or a worker's use of worktrees. It is on record from before the grant, so that if its process
 * dies at any point, the next call finds it {@linkplain Checkouts#forEachAbandoned abandoned}. One thread uses it.
 */
public interface Preparation extends AutoCloseable {
    /** Returns the id under which it was begun. */
    String id();

    /**
     * Makes the worktree, with the manifest's branch, and runs the {@code post_create} steps. The manifest appears last.
     *
     * @param target where the branch starts if no earlier holder left any work
     * @param earlierBranches those of the task's earlier grants, the latest first
     * @param here a checkout to switch to the branch instead of making a worktree; no steps run in it
     * @param mayReuse whether to take over the last holder's worktree, if that is {@linkplain Checkout#markReusable marked
     *     so}; no steps run in it either
     */
    Checkout create(
            Manifest manifest, CommitId target, List<String> earlierBranches, @Nullable Path here, boolean mayReuse);

    /** Makes a worktree as {@link #create} does, for a branch that may exist already. */
    Checkout open(Manifest manifest, CommitId target);

    /** Takes away a worktree that is half made. One that has its manifest stays. */
    void undo();

    /** Takes it off the record: nothing is left to finish or undo. */
    void finish();

    /** Lets go of it. Unless it was finished, it is now abandoned. */
    @Override
    void close();
}
