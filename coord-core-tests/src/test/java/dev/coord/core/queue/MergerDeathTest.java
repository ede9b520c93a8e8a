package dev.coord.core.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.queue.EntryState;
import dev.coord.queue.Merger;
import dev.coord.queue.QueueStatus;
import dev.coord.queue.Submission;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergerDeathTest {
    private final MemoryQueue fixture = new MemoryQueue();

    @AfterEach
    void close() {
        fixture.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"an error", "a bug", "an error in a slot", "Interrupted"})
    void aMergerThatDiesSaysSoAndLeavesItsRoleToTheNext(String cause) {
        Submission entry = fixture.submit("one");
        switch (cause) {
            case "an error" ->
                fixture.at("move", () -> {
                    throw new OutOfMemoryError(cause);
                });
            case "a bug" ->
                fixture.at("move", () -> {
                    throw new IllegalStateException(cause);
                });
            case "Interrupted" ->
                fixture.at("move", () -> Thread.currentThread().interrupt());
            default ->
                fixture.script = (check, files) -> {
                    throw new OutOfMemoryError(cause);
                };
        }

        try (Merger merger = fixture.as("merger").startMerger()) {
            assertThatThrownBy(() -> merger.awaitIdle(MemoryQueue.WAIT)).hasMessageContaining(cause);
            QueueStatus status = fixture.as("observer").status();
            assertThat(status.merger()).isNull();
            assertThat(status.paused()).contains("merger", cause);
        }

        fixture.script = MemoryQueue.NOTHING_BAD;
        assertThat(fixture.drain().paused()).isNull();
        assertThat(entry.entry().state()).isEqualTo(EntryState.LANDED);
    }
}
