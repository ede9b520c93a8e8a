package dev.coord.spi.store;

import dev.coord.NotAppliedException;
import java.time.Instant;
import java.util.function.Consumer;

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
        Iterable<StoredEvent> events) {
    /**
     * Hands each event to {@code sink}, checking that they are exactly those after {@code trimmedThrough} up to {@code
     * lastSeq}.
     *
     * @throws NotAppliedException if one is missing or out of place
     */
    public void forEachEvent(Consumer<StoredEvent> sink) {
        long seq = trimmedThrough;
        for (StoredEvent event : events) {
            if (event.seq() != ++seq) {
                throw gap("has event " + event.seq() + " where event " + seq + " belongs");
            }
            sink.accept(event);
        }
        if (seq != lastSeq) {
            throw gap("ends at event " + seq + ", not at event " + lastSeq);
        }
    }

    private static NotAppliedException gap(String what) {
        return NotAppliedException.invalid("The image's log " + what + ".", "Export the store again.");
    }
}
