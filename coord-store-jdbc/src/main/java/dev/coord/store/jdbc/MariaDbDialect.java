package dev.coord.store.jdbc;

import dev.coord.spi.store.StoreTraits;
import java.sql.Connection;
import java.sql.SQLException;

/** Under its default of repeatable read, a transaction's snapshot is taken at its first plain read, after the lock. */
final class MariaDbDialect implements Dialect {
    @Override
    public Database database() {
        return Database.MARIADB;
    }

    @Override
    public String now() {
        return "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000)";
    }

    @Override
    public String upsert() {
        return "REPLACE INTO coord_record VALUES (?, ?, ?, ?, ?)";
    }

    @Override
    public StoreTraits traits() {
        return StoreTraits.DEFAULT.withCostlyReads();
    }

    @Override
    public Restore adjust(Connection connection) throws SQLException {
        return Dialect.withNetworkTimeout(connection);
    }
}
