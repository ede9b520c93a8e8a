package dev.coord.core.watch;

import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each sweep leaves for the next, whichever watchdog makes that.
 *
 * @param overdueAt a next sweep that comes later than this follows a sleep
 * @param wokeAt the last sweep that did
 * @param digestedAt when the last digest was made, or the first sweep
 */
record SweepRecord(
        String agent,
        Instant at,
        Instant overdueAt,
        @Nullable Instant wokeAt,
        Instant digestedAt,
        List<String> problems) {
    static final Row<SweepRecord> ROW = new Table<>("watchdog", SweepRecord.class).at();

    SweepRecord withProblems(List<String> found) {
        return new SweepRecord(agent, at, overdueAt, wokeAt, digestedAt, found);
    }
}
