package dev.coord.spi.repository;

import dev.coord.queue.Verdict;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run of checks ended.
 *
 * @param check the name of the check or step that did not pass; empty for a pass
 * @param log the file with the whole output, which is kept unless the run passed
 * @param tail the last {@value #TAIL_BYTES} bytes of that output
 * @param steps the checks that ran, in order, without the set-up
 */
public record CheckResult(
        Verdict verdict, String check, @Nullable String log, String tail, List<Step> steps) {
    /** The most output that is kept in the store. */
    public static final int TAIL_BYTES = 32 * 1024;

    /** Everything passed. */
    public static final CheckResult PASSED = new CheckResult(Verdict.passed(), "", null, "");

    /** One check of a run. */
    public record Step(String check, Verdict verdict, Duration took) {}

    public CheckResult {
        steps = List.copyOf(steps);
    }

    /** Makes a result that lists no steps. */
    public CheckResult(Verdict verdict, String check, @Nullable String log, String tail) {
        this(verdict, check, log, tail, List.of());
    }

    /** Returns this result with its steps. */
    public CheckResult after(List<Step> ran) {
        return new CheckResult(verdict, check, log, tail, ran);
    }
}
