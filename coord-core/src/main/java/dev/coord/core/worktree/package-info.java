/**
 * Which worktrees may be made and removed. Git knows the worktrees and the store knows the grants, and a manifest ties
 * one to the other.
 *
 * <p>The only key is {@code starting/<preparation>}, for a task that was granted and has no worktree yet.
 */
@NullMarked
package dev.coord.core.worktree;

import org.jspecify.annotations.NullMarked;
