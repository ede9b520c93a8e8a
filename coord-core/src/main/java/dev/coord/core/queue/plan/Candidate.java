package dev.coord.core.queue.plan;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.queue.QueueSettings;
import dev.coord.spi.repository.CheckResult;
import dev.coord.spi.repository.Stacked;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The target's tip with some entries stacked on it, and what is known about the result. The candidates form a tree
 * whose root is the tip. Times are ticks of the {@link Planner}, which say only what came before what.
 */
public final class Candidate {
    private static final long NEVER = Long.MAX_VALUE;

    /** What adding each entry to this candidate gave. */
    final Map<EntryId, Stacked> attempts = new LinkedHashMap<>();

    final Map<EntryId, Candidate> children = new LinkedHashMap<>();

    private final CommitId commit;
    private final List<String> paths;
    private @Nullable Candidate parent;
    private final @Nullable EntryId entry;

    private long runningSince = NEVER;
    private boolean passed;
    private boolean doubted;
    private int failures;
    private long firstFailedAt = NEVER;
    private long lastFailedAt;
    private long controlledAt = NEVER;
    private @Nullable CheckResult lastFailure;
    private @Nullable CheckResult outside = CheckResult.PASSED;

    Candidate(CommitId commit, List<String> paths, @Nullable Candidate parent, @Nullable EntryId entry) {
        this.commit = commit;
        this.paths = paths;
        this.parent = parent;
        this.entry = entry;
    }

    /** Returns the commit. */
    public CommitId commit() {
        return commit;
    }

    /** Returns the entry that this candidate adds to the one before it. The tip has none. */
    public EntryId entry() {
        return requireNonNull(entry);
    }

    /** Returns the candidates from the one after the tip up to this one; none for the tip. */
    public List<Candidate> line() {
        List<Candidate> line = new ArrayList<>();
        for (Candidate at = this; at.parent != null; at = at.parent) {
            line.add(at);
        }
        Collections.reverse(line);
        return line;
    }

    /** Returns the paths that its entry changes. */
    public List<String> paths() {
        return paths;
    }

    /** Returns the latest result that counts against it. */
    public CheckResult failure() {
        return requireNonNull(failedOutside() ? outside : lastFailure);
    }

    /** Returns the names of the checks that have failed on candidates made directly from this one. */
    public List<String> checksInQuestion() {
        return children.values().stream()
                .filter(child -> child.failures > 0)
                .map(child -> child.failure().check())
                .toList();
    }

    /** Returns whether the slots have no more to say about it, and an outside system has not answered. */
    public boolean awaitsReport() {
        return passed && failures == 0 && outside == null;
    }

    /** Returns whether a run on it has passed. */
    public boolean hasPassed() {
        return passed;
    }

    /** Returns whether it is known to be good or bad. */
    public boolean isDecided() {
        return isGood() || isBad();
    }

    boolean isRunning() {
        return runningSince != NEVER;
    }

    boolean isGood() {
        return passed && !isBad() && outside != null;
    }

    boolean isBad() {
        return failures > 0 || failedOutside();
    }

    boolean failedOutside() {
        return outside != null && !outside.verdict().isPass();
    }

    int failures() {
        return failures;
    }

    boolean changesSettings() {
        return paths.contains(QueueSettings.FILE);
    }

    /** Whether the candidate before it has passed a run that began after this one first failed. */
    boolean isControlled() {
        return controlledAt != NEVER;
    }

    /** An outage does not explain a failure both before and after a pass without the entry. */
    boolean isGuilty(int failuresToBlame) {
        return failedOutside() || (failures >= failuresToBlame && lastFailedAt > controlledAt);
    }

    void becomeTip() {
        parent = null;
    }

    void reported(@Nullable CheckResult result) {
        outside = result;
    }

    void start(long now) {
        runningSince = now;
        doubted = false;
    }

    void doubt() {
        doubted = true;
    }

    boolean isDoubted() {
        return doubted;
    }

    void stop() {
        runningSince = NEVER;
    }

    void pass() {
        for (Candidate child : children.values()) {
            if (failures > 0) {
                child.forgetFailures();
            } else if (child.firstFailedAt < runningSince && !child.isControlled()) {
                child.controlledAt = runningSince;
            }
        }
        passed = true;
        forgetFailures();
    }

    void fail(CheckResult result, long now) {
        failures++;
        firstFailedAt = Math.min(firstFailedAt, now);
        lastFailedAt = now;
        lastFailure = result;
    }

    void forgetFailures() {
        failures = 0;
        firstFailedAt = NEVER;
        controlledAt = NEVER;
    }
}
