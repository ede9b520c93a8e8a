/** Runs an agent that is a command: coord takes the task, keeps the lease, and commits and submits for it. */
@NullMarked
package dev.coord.runtime.work;

import org.jspecify.annotations.NullMarked;
