package dev.coord.store.jdbc;

import dev.coord.NotAppliedException;
import java.sql.SQLException;
import java.util.Set;

/** SQLite has one writer at a time, and with a write-ahead log its readers do not wait for that one. */
final class SqliteDialect implements Dialect {
    private static final Set<Integer> BUSY_OR_LOCKED = Set.of(5, 6);

    @Override
    public Database database() {
        return Database.SQLITE;
    }

    @Override
    public String now() {
        return "CAST(ROUND((julianday('now') - 2440587.5) * 86400000) AS INTEGER)";
    }

    @Override
    public String upsert() {
        return "REPLACE INTO coord_record VALUES (?, ?, ?, ?, ?)";
    }

    /** A transaction that begins with a write waits for its turn; one that reads first would fail when it writes. */
    @Override
    public String lock() {
        return "UPDATE coord_head SET revision = revision WHERE namespace = ?";
    }

    @Override
    public boolean isContention(SQLException e) {
        return BUSY_OR_LOCKED.contains(e.getErrorCode() & 0xff);
    }

    @Override
    public void prepare(Sql sql) throws SQLException {
        if (sql.query("PRAGMA journal_mode = WAL", row -> row.getString(1)).contains("memory")) {
            throw NotAppliedException.invalid(
                    "An SQLite database in memory is not shared between connections.", "Give it a file.");
        }
    }
}
