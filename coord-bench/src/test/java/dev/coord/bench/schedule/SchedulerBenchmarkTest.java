package dev.coord.bench.schedule;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;

class SchedulerBenchmarkTest {
    /** The benchmark itself fails unless every task lands. */
    @Test
    void stillRuns() {
        assertThatCode(() -> SchedulerBenchmark.main(new String[] {"4", "1"})).doesNotThrowAnyException();
    }
}
