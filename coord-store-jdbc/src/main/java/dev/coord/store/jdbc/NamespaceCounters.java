package dev.coord.store.jdbc;

import dev.coord.NotAppliedException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** A namespace's counters, with the database's time or, if that is later, the time of its last commit. */
record NamespaceCounters(long revision, long lastSeq, long trimmedThrough, long nowMillis) {
    /** The part number of the head's row, in a query that returns it beside others. */
    static final int PART = -2;

    /** Returns a select with the columns that all rows of such a query share: a part, two byte strings and five numbers. */
    static String select(Dialect dialect) {
        return "SELECT " + PART + ", namespace, namespace, revision, last_seq, trimmed_through, at_millis, "
                + dialect.now() + " FROM coord_head WHERE namespace = ?";
    }

    static NamespaceCounters of(ResultSet row) throws SQLException {
        return new NamespaceCounters(
                row.getLong(4), row.getLong(5), row.getLong(6), Math.max(row.getLong(7), row.getLong(8)));
    }

    static NamespaceCounters read(Sql sql) throws SQLException {
        return among(sql.query(select(sql.dialect()), NamespaceCounters::of, (Object) sql.namespace()));
    }

    static NamespaceCounters among(List<?> rows) {
        return rows.stream()
                .filter(NamespaceCounters.class::isInstance)
                .map(NamespaceCounters.class::cast)
                .findAny()
                .orElseThrow(() -> NotAppliedException.damaged(
                        "The namespace's row is gone from the database.",
                        "Restore the database, or import an export into a new namespace.",
                        null));
    }

    void write(Sql sql) throws SQLException {
        sql.execute(
                "UPDATE coord_head SET revision = ?, last_seq = ?, trimmed_through = ?, at_millis = ? WHERE namespace = ?",
                revision,
                lastSeq,
                trimmedThrough,
                nowMillis,
                sql.namespace());
    }
}
