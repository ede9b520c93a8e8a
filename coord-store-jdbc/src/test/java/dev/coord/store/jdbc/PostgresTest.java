package dev.coord.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.servers.Server;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresTest extends DatabaseTest {
    @Override
    String start(Path directory) throws IOException {
        return closeLater(Server.postgres()).url();
    }

    @Test
    void sixteenProcessesOpenAnEmptyDatabase() {
        sixteenProcessesOpen(url + "&tablePrefix=fresh_");
    }

    @Test
    void aBatchIsOneStatementAndAWaitDoesNotPoll() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        Store store = JdbcStore.builder(watching((connection, method) -> calls.add(method)))
                .namespace("trips")
                .open();
        calls.clear();
        store.commit(Collections.nCopies(
                10, Commit.before(Instant.MAX).put(KEY, "v").event("e").build()));
        assertThat(calls).containsOnlyOnce("prepareStatement").doesNotContain("commit");

        calls.clear();
        CompletableFuture<Void> change = CompletableFuture.runAsync(
                () -> put(open("trips")), CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));
        store.awaitChange(10, Duration.ofDays(1));
        change.get();
        assertThat(calls)
                .filteredOn("prepareStatement"::equals)
                .as("LISTEN, one read and UNLISTEN")
                .hasSize(3);
    }

    @Test
    void aSerialisationFailureIsRetried() {
        Store store = JdbcStore.builder(watching((connection, method) -> {
                    if (method.equals("prepareStatement") && connection.getAutoCommit()) {
                        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                    }
                }))
                .namespace("serial")
                .open();

        IntStream.range(0, 4)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 40).forEach(i -> put(store)), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(store.read(Read.NOTHING).revision()).isEqualTo(160);
    }

    @Test
    void aPasswordIsInNoMessage() throws Exception {
        assertThatThrownBy(() -> new JdbcStoreProvider()
                        .open(url.replace("/postgres?", "/missing?") + "&password=hunter2", "default", Path.of("")))
                .hasMessageContaining("missing")
                .satisfies(fault -> {
                    StringWriter trace = new StringWriter();
                    fault.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString()).doesNotContain("hunter2");
                });
    }
}
