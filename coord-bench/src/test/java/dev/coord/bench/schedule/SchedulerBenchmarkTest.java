package dev.coord.bench.schedule;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SchedulerBenchmarkTest {
    /** The benchmark itself fails unless every task lands. */
    @Test
    void stillRuns() {
        assertThatCode(() -> SchedulerBenchmark.main(new String[] {"4", "1"})).doesNotThrowAnyException();
    }
}
