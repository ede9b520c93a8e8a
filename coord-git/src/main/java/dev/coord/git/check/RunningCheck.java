package dev.coord.git.check;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;
import dev.coord.Durations;
import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.git.process.ProcessTree;
import dev.coord.queue.CheckContext;
import dev.coord.queue.NamedCheck;
import dev.coord.queue.Verdict;
import dev.coord.spi.Platform;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** One check on a thread of its own, so that a timeout holds for a lambda as it does for a command. */
final class RunningCheck implements CheckContext {
    private static final Duration TO_STOP = Duration.ofSeconds(5);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    /** What a shell exits with when it cannot run, or cannot find, a program. */
    private static final Set<Exit> NOT_RUN = Set.of(new Exit.Exited(126), new Exit.Exited(127));

    private final NamedCheck check;
    private final CommitId commit;
    private final Path directory;
    private final Map<String, String> environment;
    private final Slot slot;
    private final CheckLog log;
    private volatile boolean over;
    private volatile boolean flooded;

    RunningCheck(
            NamedCheck check,
            CommitId commit,
            Path directory,
            Map<String, String> environment,
            Slot slot,
            CheckLog log) {
        this.environment = environment;
        this.check = check;
        this.commit = commit;
        this.directory = directory;
        this.slot = slot;
        this.log = log;
    }

    Verdict await() {
        log.begin(check.name());
        FutureTask<Verdict> task = new FutureTask<>(() -> requireNonNull(check.run(this), "The check returned null."));
        Thread thread = Platform.system().start("coord-check-" + check.name(), task);
        try {
            Verdict verdict = task.get(Limits.timeoutNanos(check.timeout()), TimeUnit.NANOSECONDS);
            return flooded ? tooLong() : verdict;
        } catch (ExecutionException e) {
            return flooded ? tooLong() : thrown(requireNonNull(e.getCause()));
        } catch (TimeoutException e) {
            stop(thread);
            return new Verdict.TimedOut(log.summary("It ran longer than " + Durations.format(check.timeout()) + "."));
        } catch (InterruptedException e) {
            stop(thread);
            throw NotAppliedException.interrupted("running the check " + check.name());
        } finally {
            over = true;
        }
    }

    private Verdict tooLong() {
        return Verdict.failed(log.summary("It was ended, since it wrote more than 1 GiB of output."));
    }

    private Verdict thrown(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        log.append(trace.toString());
        return thrown instanceof AssertionError
                ? Verdict.failed(Objects.toString(thrown.getMessage(), thrown.toString()))
                : new Verdict.CouldNotRun("It threw " + thrown);
    }

    /** Only the JVM's shutdown cancels a command, and any verdict on that could blame an entry or pause the queue. */
    private static NotAppliedException awaitShutdown() {
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
        return NotAppliedException.interrupted("shutting down");
    }

    private void stop(Thread thread) {
        over = true;
        thread.interrupt();
        try {
            thread.join(TO_STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (thread.isAlive()) {
            ProcessTree.endTagged(slot.tag());
            slot.abandon();
        }
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public CommitId commit() {
        return commit;
    }

    @Override
    public void log(String line) {
        if (over) {
            return;
        }
        if (log.isTooLong()) {
            flooded = true;
            throw new IllegalStateException("The check has written more than 1 GiB of output.");
        }
        log.append(line + "\n");
    }

    @Override
    public Verdict exec(List<String> words) {
        if (over) {
            return new Verdict.CouldNotRun("The check is over, and its slot is no longer its own.");
        }
        String command = String.join(" ", words);
        log("$ " + command);
        log.skipToEnd();
        Launch launch = Launch.of(directory, words)
                .env(environment)
                .env("COORD_CANDIDATE", commit.value())
                .env("PWD", directory.toString())
                .timeout(Limits.LONGEST)
                .outputTo(log.file())
                .tag(slot.tag());
        try (Child child = launch.start()) {
            while (!child.endsWithin(BETWEEN_LOOKS)) {
                if (log.isTooLong()) {
                    child.cancel();
                    return tooLong();
                }
            }
            Exit exit = child.await();
            if (exit.succeeded()) {
                return Verdict.passed();
            }
            if (exit instanceof Exit.Cancelled) {
                throw awaitShutdown();
            }
            String summary = log.summary(Limits.quote(command) + " " + exit.describe() + ".");
            return NOT_RUN.contains(exit) ? new Verdict.CouldNotRun(summary) : Verdict.failed(summary);
        } catch (NotAppliedException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
            log(e.getMessage());
            return new Verdict.CouldNotRun(e.getMessage());
        }
    }
}
