package dev.coord.store.jdbc;

import static dev.coord.store.jdbc.Dialect.TO_ANSWER;
import static dev.coord.store.jdbc.Dialect.TO_GREET;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Store;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;

/** The pool of a store that was opened by its URL. Only this class needs HikariCP. */
final class OwnPool {
    private static final int CONNECTIONS = 6;
    private static final Duration TO_CONNECT = Duration.ofSeconds(5);

    private OwnPool() {}

    static Store open(JdbcUrl url, String namespace) {
        try {
            DriverManager.getDriver(url.url);
        } catch (SQLException e) {
            throw NotAppliedException.invalid(
                    "No driver takes the URL " + Limits.quote(url.url) + ".",
                    "Give one such as jdbc:postgresql://localhost/coord?user=coord.");
        }
        HikariConfig config = new HikariConfig();
        config.setPoolName("coord");
        config.setJdbcUrl(url.url);
        config.setUsername((String) url.credentials.remove("user"));
        config.setPassword((String) url.credentials.remove("password"));
        url.credentials.forEach((name, secret) -> config.addDataSourceProperty((String) name, secret));
        timeouts(url.url).forEach((name, value) -> config.addDataSourceProperty(name, value.toString()));
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(TO_CONNECT.toMillis());
        config.setValidationTimeout(TO_CONNECT.toMillis() / 2);
        HikariDataSource pool;
        try {
            pool = url.url.matches("jdbc:postgresql:(?!.*[?&]socketTimeout=).*")
                    ? new LoggedInPool(config)
                    : new HikariDataSource(config);
        } catch (RuntimeException e) {
            throw Connections.unavailable(e.getCause() instanceof SQLException cause ? cause : e);
        }
        try {
            return JdbcStore.builder(pool)
                    .namespace(namespace)
                    .tablePrefix(url.tablePrefix)
                    .open(pool::close);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** Lengthens the timeout under which a connection has logged in, for as long as it is borrowed. */
    private static final class LoggedInPool extends HikariDataSource {
        LoggedInPool(HikariConfig config) {
            super(config);
        }

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            connection.setNetworkTimeout(Runnable::run, (int) TO_ANSWER.toMillis());
            return connection;
        }
    }

    /** The pool's own timeout does not cover a login, which only the driver can cut short. Those in the URL come first. */
    private static Map<String, Long> timeouts(String url) {
        if (url.startsWith("jdbc:postgresql:")) {
            // Its loginTimeout would also count this process's own time, which on a busy machine is most of it.
            return Map.of("socketTimeout", TO_GREET.toSeconds());
        }
        if (url.startsWith("jdbc:mariadb:")) {
            return Map.of("connectTimeout", TO_GREET.toMillis(), "socketTimeout", TO_ANSWER.toMillis());
        }
        // H2 has one timeout for the login and all statements, and refuses a setting that is given twice.
        return url.matches("(?is)jdbc:h2:(tcp|ssl):(?!.*;NETWORK_TIMEOUT=).*")
                ? Map.of("NETWORK_TIMEOUT", 2 * TO_GREET.toMillis())
                : Map.of();
    }
}
