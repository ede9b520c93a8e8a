/** The port through which tasks reach branches and worktrees. */
@NullMarked
package dev.coord.spi.worktree;

import org.jspecify.annotations.NullMarked;
