package dev.coord.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class H2Test extends DatabaseTest {
    @Override
    String start(Path directory) {
        return "jdbc:h2:" + directory.resolve("coord");
    }

    @Test
    void aServerThatSaysNothingIsUnavailable() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String served = "jdbc:h2:tcp://127.0.0.1:" + silent.getLocalPort() + "/coord";

            assertThat(CompletableFuture.supplyAsync(
                            () -> new JdbcStoreProvider().open(served, "default", Path.of(""))))
                    .failsWithin(Duration.ofMinutes(2))
                    .withThrowableThat()
                    .withMessageContaining("The database is unavailable");
        }
    }

    @Test
    void readersAndInterruptsBesideWritersLoseNoCommit() throws Exception {
        Store store = open("busy");
        AtomicBoolean done = new AtomicBoolean();
        Thread reader = new Thread(() -> {
            while (!done.get()) {
                store.events(0, 1);
            }
        });
        List<Thread> writers = Stream.generate(() -> new Thread(() -> {
                    for (int i = 0; i < 100; i++) {
                        put(store);
                    }
                }))
                .limit(3)
                .toList();
        reader.start();
        writers.forEach(Thread::start);
        while (writers.stream().anyMatch(Thread::isAlive)) {
            writers.forEach(Thread::interrupt);
            Thread.sleep(1);
        }
        done.set(true);
        reader.join();

        assertThat(store.read(Read.NOTHING).revision()).isEqualTo(300);
    }

    /** H2 repeats a step of a rollback that meets a checkpoint, and the repeat frees the lock of the next holder. */
    @Test
    void readersBesideCheckpointsNeverShareTheLock() throws Exception {
        Connections connections = new Connections(pool, Sql.DEFAULT_PREFIX, "checkpoints");
        open("checkpoints");
        AtomicInteger holders = new AtomicInteger();
        Supplier<Integer> mostHolders = () -> IntStream.range(0, 1000)
                .map(round -> connections.readLocked(sql -> {
                    int count = holders.incrementAndGet();
                    LockSupport.parkNanos(1);
                    holders.decrementAndGet();
                    return count;
                }))
                .max()
                .orElseThrow();
        List<CompletableFuture<Integer>> readers = Stream.generate(() -> CompletableFuture.supplyAsync(mostHolders))
                .limit(4)
                .toList();
        try (Connection connection = pool.getConnection()) {
            while (!readers.stream().allMatch(CompletableFuture::isDone)) {
                execute(connection, "CHECKPOINT");
            }
        }

        assertThat(readers).map(CompletableFuture::join).containsOnly(1);
    }

    @Test
    void aChangeThatFailsIsUndoneWithoutRollingItsLockBack() {
        open("undone");
        List<String> ends = new ArrayList<>();
        Connections connections = new Connections(
                watching((connection, method) -> {
                    if (method.equals("commit") || method.equals("rollback")) {
                        ends.add(method);
                    }
                }),
                Sql.DEFAULT_PREFIX,
                "undone");

        assertThatThrownBy(() -> connections.change(sql -> {
                    new NamespaceCounters(7, 0, 0, 0).write(sql);
                    throw new IllegalStateException("halfway");
                }))
                .hasMessage("halfway");

        assertThat(ends).startsWith("commit");
        assertThat(open("undone").read(Read.NOTHING).revision()).isZero();
    }

    /** The server rolls back for a client that has died, so the lock can still be lost. */
    @Test
    void aWriterThatLosesTheLockDoesNotRepeatItsRivalsRevision() {
        Store rival = open("lost");
        AtomicInteger statementsLeft = new AtomicInteger(-1);
        Store store = JdbcStore.builder(watching((connection, method) -> {
                    if (method.equals("prepareStatement") && statementsLeft.getAndDecrement() == 0) {
                        connection.commit();
                        put(rival);
                    }
                }))
                .namespace("lost")
                .open();
        // The lock, its savepoint and the read go through.
        statementsLeft.set(3);

        put(store);

        assertThat(rival.read(Read.NOTHING).revision()).isEqualTo(2);
    }
}
