package dev.coord.core.engine;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What is kept under a request's id. Every attempt expects this record's version, so any write to it stops the attempts
 * that are still in flight.
 *
 * @param receipt absent if the record is only such a fence
 */
record RequestRecord(@Nullable Receipt receipt) {
    static final Table<RequestRecord> TABLE = new Table<>("request", RequestRecord.class);
    static final Duration KEPT_FOR = Duration.ofHours(24);
}
