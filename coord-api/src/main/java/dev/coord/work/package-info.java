/** An agent's work on a task, and the worktrees that hold it. */
@NullMarked
package dev.coord.work;

import org.jspecify.annotations.NullMarked;
