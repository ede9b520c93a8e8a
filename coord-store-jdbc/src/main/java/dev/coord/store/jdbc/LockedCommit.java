package dev.coord.store.jdbc;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoreTraits;
import dev.coord.spi.store.StoredEvent;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Commits a batch in a plain transaction: lock, read the time and the records that it names, judge, and write. */
final class LockedCommit {
    private LockedCommit() {}

    static List<CommitResult> run(Connections connections, List<Commit> batch, long floorMillis) {
        StoreTraits traits = connections.dialect.traits();
        Read named = new Read(
                batch.stream()
                        .filter(commit -> traits.check(commit).isEmpty())
                        .flatMap(commit -> Stream.of(
                                commit.expected().keySet(), commit.puts().keySet(), commit.deletes()))
                        .flatMap(Set::stream)
                        .distinct()
                        .toList(),
                List.of());
        return connections.change(sql -> {
            Snapshot before = Rows.read(sql, named);
            StoreState state = new StoreState(new StoreImage(
                    before.revision(),
                    Instant.ofEpochMilli(floorMillis),
                    0,
                    before.lastSeq(),
                    before.records().values(),
                    List.of()));
            List<StoredEvent> events = new ArrayList<>();
            List<CommitResult> results = state.commit(batch, traits, before.now(), events::add);
            if (state.revision() > before.revision()) {
                Snapshot after = state.read(named, before.now());
                advance(sql, before, after);
                Rows.delete(
                        sql,
                        before.records().keySet().stream()
                                .filter(key -> after.get(key).isEmpty())
                                .toList());
                Rows.put(
                        sql,
                        state.records().stream()
                                .filter(record -> record.version() > before.revision())
                                .toList());
                Rows.append(sql, events);
            }
            return results;
        });
    }

    /** Expects the revision that was read, so that none is issued twice even if the database has let go of the lock. */
    private static void advance(Sql sql, Snapshot before, Snapshot after) throws SQLException {
        int changed = sql.update(
                "UPDATE coord_head SET revision = ?, last_seq = ?, at_millis = ? WHERE namespace = ? AND revision = ?",
                after.revision(),
                after.lastSeq(),
                after.now().toEpochMilli(),
                sql.namespace(),
                before.revision());
        if (changed == 0) {
            throw new SQLTransactionRollbackException("Another commit came between the lock and the write.", "40001");
        }
    }
}
