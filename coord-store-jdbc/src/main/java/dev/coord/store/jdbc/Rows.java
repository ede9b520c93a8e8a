package dev.coord.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Records and events as rows. A statement sees one moment, so whatever must agree is read in a single one. */
final class Rows {
    private static final int KEYS_IN_A_STATEMENT = 1000;
    private static final int RANGES_IN_A_STATEMENT = 100;
    private static final int EVENTS_IN_A_PAGE = 512;
    private static final int KEY_PART = -1;

    private record Found(int part, StoredRecord record) {}

    private Rows() {}

    static boolean fitsOneStatement(Read read) {
        return read.keys().size() <= KEYS_IN_A_STATEMENT && read.ranges().size() <= RANGES_IN_A_STATEMENT;
    }

    /** Reads in as many statements as it takes; with more than one, the caller holds the lock. */
    static Snapshot read(Sql sql, Read read) throws SQLException {
        List<Object> rows = new ArrayList<>();
        for (int i = 0;
                i == 0
                        || i * KEYS_IN_A_STATEMENT < read.keys().size()
                        || i * RANGES_IN_A_STATEMENT < read.ranges().size();
                i++) {
            rows.addAll(select(
                    sql,
                    slice(read.keys(), i, KEYS_IN_A_STATEMENT),
                    slice(read.ranges(), i, RANGES_IN_A_STATEMENT),
                    i * RANGES_IN_A_STATEMENT));
        }
        NamespaceCounters head = NamespaceCounters.among(rows);
        Map<Key, StoredRecord> records = new HashMap<>();
        List<List<StoredRecord>> pages = Stream.<List<StoredRecord>>generate(ArrayList::new)
                .limit(read.ranges().size())
                .toList();
        for (Object row : rows) {
            if (row instanceof Found found && found.part == KEY_PART) {
                records.put(found.record.key(), found.record);
            } else if (row instanceof Found found) {
                pages.get(found.part).add(found.record);
            }
        }
        pages.forEach(page -> page.sort(Comparator.comparing(StoredRecord::key)));
        return new Snapshot(head.revision(), Instant.ofEpochMilli(head.nowMillis()), head.lastSeq(), records, pages);
    }

    static EventPage events(Sql sql, long afterSeq, int limit) throws SQLException {
        String query = NamespaceCounters.select(sql.dialect())
                + " UNION ALL SELECT 0, namespace, content, seq, revision, at_millis, 0, 0 FROM (SELECT * FROM coord_event WHERE namespace = ?"
                + " AND seq > (SELECT CASE WHEN trimmed_through > ? THEN trimmed_through ELSE ? END FROM coord_head WHERE namespace = ?) ORDER BY namespace, seq LIMIT ?) e";
        List<Object> rows = sql.query(
                query,
                row -> row.getInt(1) == NamespaceCounters.PART
                        ? NamespaceCounters.of(row)
                        : new StoredEvent(
                                row.getLong(4), row.getLong(5), Instant.ofEpochMilli(row.getLong(6)), Sql.text(row, 3)),
                sql.namespace(),
                sql.namespace(),
                afterSeq,
                afterSeq,
                sql.namespace(),
                Math.min(limit, EVENTS_IN_A_PAGE));
        NamespaceCounters head = NamespaceCounters.among(rows);
        return new EventPage(
                rows.stream()
                        .filter(StoredEvent.class::isInstance)
                        .map(StoredEvent.class::cast)
                        .sorted(Comparator.comparingLong(StoredEvent::seq))
                        .toList(),
                head.trimmedThrough(),
                head.lastSeq());
    }

    static void put(Sql sql, Iterable<StoredRecord> records) throws SQLException {
        sql.executeForEach(sql.dialect().upsert(), records, record -> new Object[] {
            sql.namespace(),
            record.key().bytes(),
            record.value().getBytes(UTF_8),
            record.createdRevision(),
            record.version()
        });
    }

    static void delete(Sql sql, Iterable<Key> keys) throws SQLException {
        sql.executeForEach("DELETE FROM coord_record WHERE namespace = ? AND record_key = ?", keys, key ->
                new Object[] {sql.namespace(), key.bytes()});
    }

    static void append(Sql sql, Iterable<StoredEvent> events) throws SQLException {
        sql.executeForEach("INSERT INTO coord_event VALUES (?, ?, ?, ?, ?)", events, event -> new Object[] {
            sql.namespace(),
            event.seq(),
            event.revision(),
            event.at().toEpochMilli(),
            event.payload().getBytes(UTF_8)
        });
    }

    private static List<Object> select(Sql sql, List<Key> keys, List<Range> ranges, int firstPart) throws SQLException {
        StringBuilder query = new StringBuilder(NamespaceCounters.select(sql.dialect()));
        List<Object> parameters = new ArrayList<>(List.of(sql.namespace()));
        String columns = ", record_key, content, created_revision, revision, 0, 0, 0 FROM ";
        if (!keys.isEmpty()) {
            query.append(" UNION ALL SELECT " + KEY_PART + columns
                    + "coord_record WHERE namespace = ? AND record_key IN (?" + ", ?".repeat(keys.size() - 1) + ")");
            parameters.add(sql.namespace());
            keys.forEach(key -> parameters.add(key.bytes()));
        }
        int part = firstPart;
        for (Range range : ranges) {
            query.append(
                    " UNION ALL SELECT " + part++ + columns
                            + "(SELECT * FROM coord_record WHERE namespace = ? AND record_key >= ? AND record_key < ? ORDER BY namespace, record_key LIMIT ?) r");
            Key prefix = new Key(range.prefix());
            // The byte 0 makes the next key after any other, and no key in UTF-8 holds the byte 255.
            byte[] from = range.after() == null || range.after().compareTo(prefix) < 0
                    ? prefix.bytes()
                    : followedBy(range.after(), 0);
            parameters.addAll(List.of(sql.namespace(), from, followedBy(prefix, 255), range.limit()));
        }
        return sql.query(query.toString(), Rows::headOrRecord, parameters.toArray());
    }

    private static Object headOrRecord(ResultSet row) throws SQLException {
        int part = row.getInt(1);
        return part == NamespaceCounters.PART
                ? NamespaceCounters.of(row)
                : new Found(
                        part,
                        new StoredRecord(new Key(Sql.text(row, 2)), Sql.text(row, 3), row.getLong(4), row.getLong(5)));
    }

    private static byte[] followedBy(Key key, int last) {
        byte[] bytes = Arrays.copyOf(key.bytes(), key.bytes().length + 1);
        bytes[bytes.length - 1] = (byte) last;
        return bytes;
    }

    private static <T> List<T> slice(List<T> all, int index, int size) {
        return all.subList(Math.min(all.size(), index * size), Math.min(all.size(), (index + 1) * size));
    }
}
