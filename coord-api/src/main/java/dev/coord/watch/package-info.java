/** Watching an unattended fleet: heartbeats, the watchdog with its incidents and alerts, and the log's archive. */
@NullMarked
package dev.coord.watch;

import org.jspecify.annotations.NullMarked;
