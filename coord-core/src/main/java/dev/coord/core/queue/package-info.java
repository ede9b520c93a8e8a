/**
 * The merge queue's records and rules. The target moves only to a commit that passed, whose entries had consent in the
 * commit that recorded the intent, and each entry lands at most once.
 *
 * <p>Keys, each under its repository: {@code queue-open/ENTRY} and {@code queue-done/ENTRY}; {@code queue-log/ENTRY};
 * {@code queue-recent/TARGET/N}, the finished entries, newest first; {@code queue-control/TARGET}, the pause and the
 * intent; {@code queue-progress/TARGET}, what the merger is doing; and {@code queue-count}.
 */
@NullMarked
package dev.coord.core.queue;

import org.jspecify.annotations.NullMarked;
