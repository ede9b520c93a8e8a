package dev.coord.testkit.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A finished run of a simulation. */
public final class Run {
    private static final int LINES_AT_EACH_END = 60;

    private final Schedule schedule;
    private final Timeline timeline;
    private final @Nullable Finding finding;
    private final int points;

    Run(World world) {
        schedule = new Schedule(world.seed, world.scheduler.moves());
        timeline = world.timeline;
        finding = world.scheduler.finding();
        points = world.scheduler.steps();
    }

    /** Returns the moves that were made, which give this run again. */
    public Schedule schedule() {
        return schedule;
    }

    /** Returns why the run failed, if it did. */
    public Optional<Finding> finding() {
        return Optional.ofNullable(finding);
    }

    /** Returns a line for each step: every commit, fault and explicit step, and each read after which another acted. */
    public List<String> timeline() {
        return timeline.lines();
    }

    /** Returns a digest of all that happened, down to the time and content of each call. */
    public String fingerprint() {
        return UUID.nameUUIDFromBytes((schedule + timeline.everything()).getBytes(UTF_8))
                .toString();
    }

    int points() {
        return points;
    }

    int length() {
        return timeline.size();
    }

    /** Returns the finding, the timeline and the way to replay it. */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>(timeline());
        if (lines.size() > 2 * LINES_AT_EACH_END) {
            lines.subList(LINES_AT_EACH_END, lines.size() - LINES_AT_EACH_END).clear();
            lines.add(LINES_AT_EACH_END, "   ...");
        }
        return (finding == null ? "The run passed." : finding.message()) + "\n\n" + String.join("\n", lines)
                + "\n\nReplay it with simulation.replay(\"" + schedule + "\")";
    }
}
