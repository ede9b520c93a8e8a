package dev.coord.workflow.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.Agent;
import dev.coord.Coordinator;
import dev.coord.core.Coord;
import dev.coord.core.json.Json;
import dev.coord.core.transfer.StoreTransfer;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.StoredRecord;
import dev.coord.task.TaskId;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import dev.coord.workflow.Run;
import dev.coord.workflow.RunId;
import dev.coord.workflow.RunState;
import dev.coord.workflow.Workflow;
import dev.coord.workflow.Workflows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code format-1/store.jsonl} is the export of a store with three runs of the workflow beside it: one at its gate, one
 * ended, and one whose runner died with a part in every phase. It is never written again. A new format gets a new fixture.
 */
class StoredFormatTest {
    private static final Path FIXTURE = Path.of("src", "test", "resources", "format-1");

    private final ManualClock clock = new ManualClock(ManualClock.START.plus(Duration.ofHours(2)));
    private final InMemoryStore store = new InMemoryStore(clock);

    @BeforeEach
    void restore() throws IOException {
        try (InputStream in = Files.newInputStream(FIXTURE.resolve("store.jsonl"))) {
            StoreTransfer.of(store).restore(in);
        }
    }

    @Test
    void everyStoredFieldIsRead() throws IOException {
        List<StoredRecord> records =
                store.read(Read.of(Range.of("workflow-", 100))).pages().get(0);

        assertThat(records).hasSize(5);
        for (StoredRecord record : records) {
            JsonNode stored = Json.mapper().readTree(record.value()).get("value");
            Class<?> type = record.key().text().startsWith("workflow-pin/") ? PinnedFiles.class : Checkpoint.class;
            assertKept(stored, Json.mapper().readTree(Json.write(Json.mapper().treeToValue(stored, type))));
        }
    }

    @Test
    void itsRunsGoOnFromWhereTheyWere(@TempDir Path outputs) {
        List<String> called = new CopyOnWriteArrayList<>();
        Workflow workflow = Workflow.load(FIXTURE.resolve("release.yaml"));
        try (Coordinator coord = Coord.open(store)) {
            Agent lead = coord.agent("lead");
            Workflows runs = Workflows.of(lead, outputs).withHandler("work", call -> {
                called.add(call.step() + " " + call.attempt());
                return Map.of();
            });
            List<Run> found = runs.list();
            assertThat(found)
                    .extracting(Run::state)
                    .containsExactly(RunState.WAITING, RunState.FAILED, RunState.WAITING);
            assertThat(found.get(1).result()).isEqualTo(Map.of("version", "0.9"));

            runs.answer(found.get(0).id(), "approve.1", Map.of("ok", false)).orElseThrow();
            assertThat(runs.resume(found.get(0).id(), workflow).orElseThrow().result())
                    .isEqualTo(Map.of("version", "1.0"));

            RunId crashed = found.get(2).id();
            lead.tasks().complete(new TaskId(crashed + ".notes.2")).orElseThrow();
            runs.answer(crashed, "deploy.2", Map.of("happened", true, "url", "/v2"))
                    .orElseThrow();
            assertThat(runs.resume(crashed, workflow).orElseThrow().fields().get("failure"))
                    .asString()
                    .startsWith("lint: false exited");
            assertThat(called).containsExactlyInAnyOrder("test 1", "upload 2");
            assertThat(lead.tasks().list()).hasSize(1);
        }
    }

    @Test
    void aMigrationKnowsItsPartsAgain(@TempDir Path outputs) throws IOException {
        Path file = FIXTURE.resolve("release.yaml");
        try (Coordinator coord = Coord.open(store)) {
            Workflows runs = Workflows.of(coord.agent("lead"), outputs);

            Run migrated = runs.migrate(
                            runs.list().get(2).id(), Workflow.parse(file, Files.readString(file) + "# Changed.\n"))
                    .orElseThrow();

            assertThat(migrated.parts())
                    .isEqualTo(Map.of("compile.2", "done", "deploy.2", "started", "notes.2", "started"));
        }
    }

    /** A later release may add fields, and may not lose or change any. */
    private static void assertKept(JsonNode stored, JsonNode read) {
        if (stored.isObject()) {
            stored.properties().forEach(field -> assertKept(field.getValue(), read.path(field.getKey())));
        } else {
            assertThat(read).isEqualTo(stored);
        }
    }
}
