/**
 * Decides what to check, what to land and whom to blame. It knows no store, repository, thread or clock.
 *
 * <p>The entries are stacked on the target's tip, so that each {@link dev.coord.core.queue.plan.Candidate} is a prefix
 * of the queue. Slots go to the prefixes whose results say most about where the first bad entry is. The longest prefix
 * that passes lands. An entry that fails directly on a prefix that passed is a suspect: it is tried apart, while the
 * rest of the queue is checked without it.
 */
@NullMarked
package dev.coord.core.queue.plan;

import org.jspecify.annotations.NullMarked;
