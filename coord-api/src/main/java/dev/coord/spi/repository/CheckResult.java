package dev.coord.spi.repository;

import dev.coord.queue.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * How a run of checks ended.
 *
 * @param check the name of the check or step that did not pass; empty for a pass
 * @param log the file with the whole output, which is kept unless the run passed
 * @param tail the last {@value #TAIL_BYTES} bytes of that output
 */
public record CheckResult(
        Verdict verdict, String check, @Nullable String log, String tail) {
    /** The most output that is kept in the store. */
    public static final int TAIL_BYTES = 32 * 1024;

    /** Everything passed. */
    public static final CheckResult PASSED = new CheckResult(Verdict.passed(), "", null, "");
}
