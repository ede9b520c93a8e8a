package dev.coord.core.watch;

import dev.coord.core.engine.Tx;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Removes the finished records that are older than the retention. Acknowledged messages and delivered alerts need no
 * rule here, since they are deleted at once.
 */
final class Retention {
    private static final int OF_A_KIND_IN_A_COMMIT = 256;

    private Retention() {}

    /** Removes some of what ended before {@code cutoff}, and returns whether there was any. */
    static boolean removeSome(Tx tx, Instant cutoff) {
        List<IncidentRecord> incidents = some(
                tx.scan(IncidentRecord.CLOSED.under()),
                closed -> Objects.requireNonNull(closed.closedAt()).isBefore(cutoff));
        incidents.forEach(incident -> tx.delete(incident.row()));

        List<AlertOutbox.Pending> alerts =
                some(AlertOutbox.pending(tx), pending -> pending.alert().at().isBefore(cutoff));
        alerts.forEach(pending -> AlertOutbox.drop(tx, pending));

        List<StreamRecord> streams = some(
                tx.scan(StreamRecord.TABLE.under()),
                stream -> stream.terms() == null && stream.silentSince().isBefore(cutoff));
        streams.forEach(stream -> StoredHeartbeats.forget(tx, stream));

        return !incidents.isEmpty() || !alerts.isEmpty() || !streams.isEmpty();
    }

    private static <T> List<T> some(List<T> all, Predicate<T> isOld) {
        return all.stream().filter(isOld).limit(OF_A_KIND_IN_A_COMMIT).toList();
    }
}
