/**
 * Heartbeats and the watchdog. A sweep judges all streams in one commit, which also raises the alerts that follow from
 * it; whatever reaches outside the store is done afterwards, from the outbox, and is safe to repeat.
 *
 * <p>Keys: {@code stream/<name>}; {@code watchdog}, the last sweep; {@code incident/<number>}, and {@code
 * incident-closed/<number>} newest first; {@code incident-count}; {@code incident-issue/<incident>}, what the tracker
 * still has to be told; {@code alert/<time>/<id>}, the outbox; {@code digest/<stream>}, its counts at the last digest.
 */
@NullMarked
package dev.coord.core.watch;

import org.jspecify.annotations.NullMarked;
