package dev.coord.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.servers.Server;
import dev.coord.spi.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** In transaction mode, each statement may meet another session. */
@Tag("slow")
class PgBouncerTest extends DatabaseTest {
    @Override
    String start(Path directory) throws IOException {
        return closeLater(Server.pgBouncer(closeLater(Server.postgres()))).url();
    }

    @Test
    void aServerThatFallsSilentIsUnavailable() throws Exception {
        Silence.endsEveryOpening(url);
    }

    @Test
    void aWaitFallsBackToPolling() throws Exception {
        assertThat(new Connections(pool, Sql.DEFAULT_PREFIX, "polled").dialect.listen(null, 0, Duration.ofDays(1)))
                .isFalse();
        Store store = open("polled");
        CompletableFuture<Void> change = CompletableFuture.runAsync(
                () -> put(open("polled")), CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
        store.awaitChange(0, Duration.ofDays(1));
        change.get();
    }
}
