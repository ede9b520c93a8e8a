/**
 * Worktrees, snapshots and hand-over, through the {@code git} executable.
 *
 * <p>A worktree's own Git directory holds its manifest, so there is no second list to disagree with Git's. Under the
 * common directory, {@code coord/preparing/} records worktrees that are being made, {@code coord/ignored/} keeps the
 * ignored files of removed ones, and {@code refs/coord/snapshots/} keeps the snapshots.
 */
@NullMarked
package dev.coord.git.worktree;

import org.jspecify.annotations.NullMarked;
