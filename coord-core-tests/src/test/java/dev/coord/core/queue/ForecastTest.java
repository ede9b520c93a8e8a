package dev.coord.core.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.queue.ConflictForecast;
import dev.coord.queue.ForecastConflict;
import dev.coord.queue.MergeQueue;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForecastTest {
    @Test
    void aConflictInTheLastOfManyPairsIsNotLost() {
        try (MemoryQueue fixture = new MemoryQueue()) {
            for (char branch = 'a'; branch <= 'z'; branch++) {
                fixture.repository.commit("" + branch, "shared", "the same");
                fixture.submit("" + branch, branch < 'y' ? "own-" + branch : "contested", "by " + branch);
            }
            MergeQueue queue = fixture.as("observer");
            List<ForecastConflict> all = List.of(new ForecastConflict("y", "z", List.of("contested")));

            assertThat(queue.forecast()).isEqualTo(all);
            assertThat(queue.forecast(300)).isEqualTo(new ConflictForecast(List.of(), 25));
            assertThat(queue.forecast(325)).isEqualTo(new ConflictForecast(all, 0));
            assertThatThrownBy(() -> queue.forecast(-1)).hasMessageContaining("negative");
        }
    }

    @Test
    void aListOfTheQueueCountsTheFinishedEntriesThatItLeavesOut() {
        try (MemoryQueue fixture = new MemoryQueue()) {
            MergeQueue queue = fixture.as("author");
            for (int i = 0; i < 103; i++) {
                queue.withdraw(fixture.submit("branch-" + i).id()).orElseThrow();
            }

            assertThat(queue.status().entries()).hasSize(100);
            assertThat(queue.status().finishedLeftOut()).isEqualTo(3);
        }
    }
}
