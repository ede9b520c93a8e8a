package dev.coord.bench.locks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.coord.Agent;
import dev.coord.core.Coord;
import dev.coord.spi.store.Store;
import dev.coord.store.file.FileStore;
import dev.coord.store.jdbc.JdbcStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryOneTime;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** The contenders of one process, each set up as its own manual says, with a pool of its own of one size. */
final class Clients implements AutoCloseable {
    private static final Duration TTL = Duration.ofMinutes(1);
    private static final Duration AMPLE = Duration.ofMinutes(5);

    /** ShedLock cannot wait, so it is asked this often, and Spring is told to ask as often. */
    private static final Duration POLL = Duration.ofMillis(10);

    private final Backends.Addresses addresses;
    private final int poolSize;
    private final Map<Contender, Locks> open = new EnumMap<>(Contender.class);
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    Clients(Backends.Addresses addresses, int poolSize) {
        this.addresses = addresses;
        this.poolSize = poolSize;
    }

    Locks of(Contender contender) {
        return open.computeIfAbsent(contender, which -> switch (which) {
            case COORD -> coord(JdbcStore.open(pool()));
            case COORD_FILES -> coord(FileStore.open(addresses.directory()));
            case SHEDLOCK -> shedLock();
            case SPRING -> spring();
            case CURATOR -> curator();
        });
    }

    private Locks coord(Store store) {
        Agent agent = closeLater(Coord.open(store)).agent("bench");
        return key -> agent.mutex(key).lock(AMPLE, TTL).orElseThrow();
    }

    private Locks shedLock() {
        LockProvider provider = new JdbcTemplateLockProvider(JdbcTemplateLockProvider.Configuration.builder()
                .withJdbcTemplate(new JdbcTemplate(pool()))
                .usingDbTime()
                .build());
        return key -> {
            while (true) {
                Optional<SimpleLock> lock =
                        provider.lock(new LockConfiguration(Instant.now(), key, TTL, Duration.ZERO));
                if (lock.isPresent()) {
                    return lock.get()::unlock;
                }
                Thread.sleep(POLL.toMillis());
            }
        };
    }

    private Locks spring() {
        HikariDataSource pool = pool();
        DefaultLockRepository repository = new DefaultLockRepository(pool);
        repository.setTransactionManager(new DataSourceTransactionManager(pool));
        repository.setApplicationContext(new GenericApplicationContext());
        repository.afterPropertiesSet();
        repository.afterSingletonsInstantiated();
        JdbcLockRegistry registry = new JdbcLockRegistry(repository, TTL);
        registry.setIdleBetweenTries(POLL);
        return key -> {
            Lock lock = registry.obtain(key);
            lock.lock();
            return lock::unlock;
        };
    }

    private Locks curator() {
        CuratorFramework client =
                closeLater(CuratorFrameworkFactory.newClient(addresses.zooKeeper(), new RetryOneTime(100)));
        client.start();
        return key -> {
            InterProcessMutex mutex = new InterProcessMutex(client, "/locks/" + key);
            mutex.acquire();
            return mutex::release;
        };
    }

    private HikariDataSource pool() {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(addresses.postgres());
        config.setMaximumPoolSize(poolSize);
        return closeLater(new HikariDataSource(config));
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }
}
