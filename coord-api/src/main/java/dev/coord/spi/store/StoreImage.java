package dev.coord.spi.store;

import java.time.Instant;

/**
 * Everything that a store holds. The records and events may be too many for memory, and may be iterated only once.
 *
 * @param time no commit after the restore is stamped earlier than this
 * @param events those after {@code trimmedThrough} up to {@code lastSeq}, in order; iterated after the records
 */
public record StoreImage(
        long revision,
        Instant time,
        long trimmedThrough,
        long lastSeq,
        Iterable<StoredRecord> records,
        Iterable<StoredEvent> events) {}
