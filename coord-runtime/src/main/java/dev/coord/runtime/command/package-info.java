/** Runs a command under a grant: as the handler of a task, under supervision, or under a lease. */
@NullMarked
package dev.coord.runtime.command;

import org.jspecify.annotations.NullMarked;
