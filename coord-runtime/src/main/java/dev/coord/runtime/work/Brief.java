package dev.coord.runtime.work;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.spi.worktree.PathSample;
import dev.coord.task.Task;
import dev.coord.work.Synced;
import dev.coord.work.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A temporary Markdown file that tells an agent what to do. It lies outside the worktree, so it is never committed. */
record Brief(Path file) implements AutoCloseable {
    static Brief write(Work work, @Nullable Outcome<Synced> synced) {
        try {
            return new Brief(Files.writeString(Files.createTempFile("coord-brief-", ".md"), text(work, synced)));
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    "Cannot write the task's brief: " + e, "Check the temporary directory.", e);
        }
    }

    private static String text(Work work, @Nullable Outcome<Synced> synced) {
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

    @Override
    public void close() {
        file.toFile().delete();
    }
}
