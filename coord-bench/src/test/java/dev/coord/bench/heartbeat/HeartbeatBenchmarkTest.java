package dev.coord.bench.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Coordinator;
import dev.coord.bench.measure.Effort;
import dev.coord.core.Coord;
import dev.coord.testkit.InMemoryStore;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeartbeatBenchmarkTest {
    @Test
    void everyStreamIsHeardAndEveryLoadIsMeasured(@TempDir Path dir) throws Exception {
        InMemoryStore store = new InMemoryStore();
        try (Coordinator reader = Coord.open(store.connect())) {
            assertThat(HeartbeatBenchmark.run(Effort.SMOKE, store, dir))
                    .hasSize(3)
                    .allMatch(figure -> figure.ratio().median() > 0);
            assertThat(reader.agent("test").heartbeats().list()).hasSize(100);
        }
    }
}
