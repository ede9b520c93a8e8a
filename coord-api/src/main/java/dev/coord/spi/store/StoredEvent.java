package dev.coord.spi.store;

import java.time.Instant;

/** An event's text, stamped with its place in the log and with the revision and time of its commit. */
public record StoredEvent(long seq, long revision, Instant at, String payload) {}
