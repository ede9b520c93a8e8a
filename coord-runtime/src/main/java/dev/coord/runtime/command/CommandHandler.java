package dev.coord.runtime.command;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.runtime.attempt.AttemptHandler;
import dev.coord.task.TaskId;
import dev.coord.work.Work;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a command work on a task. The brief is a temporary file outside the worktree, so it is never committed.
 *
 * @param output where its output goes; null for this process's own
 * @param grantName what the command for a task runs {@linkplain Launch#under under}
 */
public record CommandHandler(
        List<String> command,
        Map<String, String> environment,
        @Nullable Path output,
        @Nullable Supervisor supervisor,
        Function<TaskId, String> grantName)
        implements AttemptHandler {
    /** {@code EX_TEMPFAIL}, for a command that has no exit status of its own. */
    private static final int NO_STATUS = 75;

    @Override
    public Ending handle(Work work, String brief) {
        AtomicReference<Refusal> loss = new AtomicReference<>();
        Path file = Disk.io(() -> Files.writeString(Files.createTempFile("coord-brief-", ".md"), brief));
        Exit exit;
        try {
            exit = execute(work, file, loss);
        } finally {
            file.toFile().delete();
        }
        if (exit instanceof Exit.Cancelled) {
            return new Ending.Lost(Optional.ofNullable(loss.get())
                    .orElseThrow(() -> NotAppliedException.interrupted(
                            "running task " + work.task().id() + ", since this process is ending")));
        }
        if (supervisor != null && exit instanceof Exit.TimedOut) {
            return new Ending.Hung("The command kept hanging.");
        }
        return exit.succeeded()
                ? new Ending.Succeeded()
                : new Ending.Failed(
                        exit instanceof Exit.Exited exited ? exited.status() : NO_STATUS,
                        "The command " + exit.describe() + ".");
    }

    private Exit execute(Work work, Path brief, AtomicReference<Refusal> loss) {
        Supplier<Launch> launch = () -> Launch.of(work.worktree(), command)
                .env(environment)
                .env(work.manifest().environment())
                .env("COORD_BRIEF", brief.toString())
                .under(grantName.apply(work.task().id()))
                .timeout(Limits.LONGEST);
        if (supervisor != null) {
            return supervise(supervisor, work, launch, loss);
        }
        try (Child child =
                (output == null ? launch.get().inheritIo() : launch.get().outputTo(output)).start()) {
            work.onLoss(reason -> {
                loss.set(reason);
                child.cancel();
            });
            return child.await();
        }
    }

    private Exit supervise(Supervisor watcher, Work work, Supplier<Launch> launch, AtomicReference<Refusal> loss) {
        if (output == null) {
            return watcher.run(work, () -> launch.get().inheritIo().relayTo(System.out, System.err), loss);
        }
        try (OutputStream file = new FileOutputStream(output.toFile(), true)) {
            return watcher.run(work, () -> launch.get().relayTo(file, file), loss);
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    "Cannot write the command's output: " + e, "Check the file's path and permissions.", e);
        }
    }
}
