package dev.coord.bench.locks;

import dev.coord.servers.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;

/** One PostgreSQL server, one ZooKeeper server and one directory, on the same disk. Each flushes before it answers. */
final class Backends implements AutoCloseable {
    record Addresses(String postgres, String zooKeeper, Path directory) {}

    private final Server postgres;
    private final TestingServer zooKeeper;
    final Addresses addresses;

    Backends(Path directory) throws Exception {
        postgres = Server.postgres(Server.TEMPORARY, "synchronous_commit=on");
        try (Connection connection = DriverManager.getConnection(postgres.url());
                Statement sql = connection.createStatement()) {
            sql.execute(
                    "CREATE TABLE shedlock (name varchar(64) PRIMARY KEY, lock_until timestamp, locked_at timestamp, locked_by varchar(255))");
            sql.execute(
                    "CREATE TABLE int_lock (lock_key char(36), region varchar(100), client_id char(36), created_date timestamp, expired_after timestamp, PRIMARY KEY (lock_key, region))");
            zooKeeper = new TestingServer(
                    new InstanceSpec(
                            directory.resolve("zookeeper").toFile(),
                            -1,
                            -1,
                            -1,
                            true,
                            -1,
                            -1,
                            -1,
                            Map.of("clientPortAddress", "127.0.0.1"),
                            "127.0.0.1"),
                    true);
        } catch (Exception e) {
            postgres.close();
            throw e;
        }
        addresses = new Addresses(postgres.url(), zooKeeper.getConnectString(), directory.resolve("store"));
    }

    @Override
    public void close() throws IOException {
        try (postgres) {
            zooKeeper.close();
        }
    }
}
