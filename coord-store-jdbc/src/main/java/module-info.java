/** A store in PostgreSQL, MariaDB, SQLite or H2. You bring the driver. */
module dev.coord.store.jdbc {
    requires transitive dev.coord.api;
    requires transitive java.sql;
    requires static com.zaxxer.hikari;
    requires static org.checkerframework.checker.qual;
    requires static org.postgresql.jdbc;

    exports dev.coord.store.jdbc;

    provides dev.coord.spi.store.StoreProvider with
            dev.coord.store.jdbc.JdbcStoreProvider;
}
