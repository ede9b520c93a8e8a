/** The merge queue on a real machine: checks run in slots, with their logs, and the assembly of the queue's parts. */
@NullMarked
package dev.coord.runtime.queue;

import org.jspecify.annotations.NullMarked;
