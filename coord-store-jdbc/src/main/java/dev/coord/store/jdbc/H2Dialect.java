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

    /** Locks a row that never changes: rolling back a lock can undo the update of a holder that was still committing. */
    @Override
    public String lock() {
        return "SELECT version FROM coord_schema WHERE ? IS NOT NULL FOR UPDATE";
    }

    /** An interrupt during a write closes H2's file for every connection. */
    @Override
    public boolean survivesInterrupts() {
        return false;
    }
}
