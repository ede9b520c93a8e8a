/** Heartbeats over HTTP, beside the store's own commit. */
@NullMarked
package dev.coord.bench.heartbeat;

import org.jspecify.annotations.NullMarked;
