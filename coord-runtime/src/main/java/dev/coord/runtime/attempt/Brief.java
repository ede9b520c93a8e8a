package dev.coord.runtime.attempt;

import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.spi.text.PathSample;
import dev.coord.task.Task;
import dev.coord.work.Synced;
import dev.coord.work.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells an agent what to do, in Markdown. */
public final class Brief {
    private Brief() {}

    /** Returns the brief of some work, with what became of merging the target in if that was tried. */
    public static String of(Work work, @Nullable Outcome<Synced> synced) {
        Task task = work.task();
        List<String> parts = new ArrayList<>(
                List.of("# Task " + task.id() + ": " + task.title(), task.body().strip()));
        work.handOver().ifPresent(earlier -> {
            parts.add("## Earlier work");
            parts.add("This worktree continues from the branch " + earlier.branch()
                    + (earlier.snapshot() == null ? "." : ", with the changes that were not committed there."));
            if (!earlier.leftInSnapshot().isEmpty()) {
                parts.add("Changes to " + PathSample.of(earlier.leftInSnapshot()) + " are only in " + earlier.snapshot()
                        + ".");
            }
        });
        work.lastRejection().ifPresent(rejection -> {
            parts.add("## Last rejection");
            parts.add(rejection.summary());
            if (rejection.log() != null) {
                parts.add("The whole output is in " + rejection.log() + ".");
            }
            if (synced == null) {
                parts.add(String.join("\n", rejection.recovery()));
            } else {
                parts.add(synced.refusal()
                        .map(Refusal::message)
                        .orElse("The target has been merged into this worktree."));
            }
        });
        if (!work.overlaps().isEmpty()) {
            parts.add("## Others at work on the same paths");
            parts.add(work.overlaps().stream()
                    .map(other -> "- " + other.agent() + ": " + other.pattern())
                    .collect(Collectors.joining("\n")));
        }
        return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n\n", "", "\n"));
    }
}
