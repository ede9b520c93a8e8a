package dev.coord.store.jdbc;

import dev.coord.spi.store.StoreTraits;
import java.sql.Connection;
import java.sql.SQLException;

/** H2 fixes a transaction's time when that is first asked for, which here is after the lock. */
final class H2Dialect implements Dialect {
    private static final int LOCK_TIMEOUT = 50200;

    private final boolean onDisk;

    H2Dialect(Connection connection) throws SQLException {
        onDisk = !connection.getMetaData().getURL().contains("mem:");
    }

    @Override
    public Database database() {
        return Database.H2;
    }

    @Override
    public String now() {
        return "DATEDIFF(MILLISECOND, TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00Z', CURRENT_TIMESTAMP(6) AT TIME ZONE 'UTC')";
    }

    @Override
    public String upsert() {
        return "MERGE INTO coord_record VALUES (?, ?, ?, ?, ?)";
    }

    @Override
    public StoreTraits traits() {
        return onDisk ? StoreTraits.DEFAULT : StoreTraits.DEFAULT.withoutDurability();
    }

    @Override
    public boolean isContention(SQLException e) {
        return e.getErrorCode() == LOCK_TIMEOUT || Dialect.super.isContention(e);
    }

    /** H2 commits one table after another, so a statement could see half of a transaction. */
    @Override
    public boolean readsNeedTheLock() {
        return true;
    }

    @Override
    public void flush(Sql sql) throws SQLException {
        if (onDisk) {
            sql.execute("CHECKPOINT SYNC");
        }
    }

    /** Locks a row that never changes, so that the server can undo no update when it rolls back for a dead client. */
    @Override
    public String lock() {
        return "SELECT version FROM coord_schema WHERE ? IS NOT NULL FOR UPDATE";
    }

    /**
     * The lock is always freed by a commit. H2 rolls a row back inside a compare-and-set on its undo log, and does so again
     * if a checkpoint has touched that log meanwhile. The second time it overwrites the lock of the row's next holder.
     */
    @Override
    public Restore afterLock(Sql sql) throws SQLException {
        sql.execute("SAVEPOINT locked");
        return () -> {
            sql.execute("ROLLBACK TO SAVEPOINT locked");
            sql.connection().commit();
        };
    }

    /** An interrupt during a write closes H2's file for every connection. */
    @Override
    public boolean survivesInterrupts() {
        return false;
    }
}
