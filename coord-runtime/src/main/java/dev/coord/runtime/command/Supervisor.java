package dev.coord.runtime.command;

import dev.coord.CoordException;
import dev.coord.Durations;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Signal;
import dev.coord.core.watch.StoredHeartbeats;
import dev.coord.event.EventKinds;
import dev.coord.fleet.Attempt;
import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.git.worktree.WorktreeRescue;
import dev.coord.runtime.watch.Supervision;
import dev.coord.watch.StreamStatus;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repairs a task's command when it hangs: it snapshots the worktree and bundles that outside the repository,
 * ends the command with all that it started, clears the Git locks that are orphaned, and starts it again. If the snapshot
 * or the bundle fails, the command is left alone.
 *
 * <p>A sign of life is output, a change in the worktree, a heartbeat on the stream that has the agent's name, or a touch
 * of the file {@value #PULSE}, which {@code coord heartbeat} gives for any stream. Each step is in the event log, under
 * the source {@code supervisor}.
 */
public final class Supervisor {
    /** The variable that names the file whose time a supervised command may change to show that it is alive. */
    public static final String PULSE = "COORD_PULSE";

    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

    private final Session session;
    private final GitRepository repository;
    private final Supervision terms;
    private final Path bundles;

    public Supervisor(Session session, GitRepository repository, Supervision terms, Path bundles) {
        if (WorktreeRescue.isInside(repository, bundles)) {
            throw NotAppliedException.invalid(
                    "Bundles would be kept in " + bundles + ", which is inside the repository.",
                    "Set watchdog.supervise.bundles to a directory outside it.");
        }
        this.session = session;
        this.repository = repository;
        this.terms = terms;
        this.bundles = bundles;
    }

    /**
     * Runs a command to its end. It has timed out if it hung once more than it may be relaunched.
     *
     * @param launches describes each launch, with its output relayed
     * @throws NotAppliedException if the thread is interrupted, which ends the command
     */
    Exit run(Attempt work, Supplier<Launch> launches) {
        Signal lost = new Signal(session.engine().platform());
        work.onStop(lost::raise);
        WorktreeRescue rescue = new WorktreeRescue(repository, work.worktree());
        File pulse = Disk.io(() -> Files.createTempFile("coord-pulse-", "")).toFile();
        try {
            for (int relaunches = 0; ; relaunches++) {
                Exit exit;
                try (Child child = launches.get()
                        .env(PULSE, pulse.toString())
                        .env("COORD_RELAUNCHES", Integer.toString(relaunches))
                        .start()) {

                    exit = watch(
                            work,
                            child,
                            rescue,
                            new SignsOfLife(
                                    child::bytesRelayed,
                                    pulse::lastModified,
                                    () -> ticks(work.manifest().agent()),
                                    rescue::fingerprint));
                }
                if (!(exit instanceof Exit.TimedOut)) {
                    return exit;
                }
                WorktreeRescue.Locks locks = rescue.clearOrphanedLocks();
                boolean givesUp = relaunches == terms.relaunches();
                Duration delay = terms.backoff().multipliedBy(1L << relaunches);
                tell(
                        work,
                        event(givesUp ? EventKinds.COMMAND_ABANDONED : EventKinds.COMMAND_RELAUNCHED)
                                .with("clearedLocks", locks.cleared())
                                .with("keptLocks", locks.kept()),
                        (givesUp
                                        ? "The command is not started again."
                                        : "The command starts again in " + Durations.format(delay) + ".")
                                + (locks.cleared().isEmpty()
                                        ? ""
                                        : " Cleared the orphaned locks " + locks.cleared() + ".")
                                + (locks.kept().isEmpty()
                                        ? ""
                                        : " Kept " + locks.kept() + ", which another process may own."));
                if (givesUp) {
                    return exit;
                }
                if (lost.await(delay)) {
                    return new Exit.Cancelled();
                }
            }
        } finally {
            pulse.delete();
        }
    }

    private Exit watch(Attempt work, Child child, WorktreeRescue rescue, SignsOfLife signs) {
        while (!child.endsWithin(terms.silence().dividedBy(SignsOfLife.LOOKS_IN_A_SILENCE))) {
            // The command may finish while its work is being saved, and then it was only slow.
            if (signs.isHung() && save(work, rescue) && !child.endsWithin(Duration.ZERO)) {
                child.cancel();
                child.await();
                return new Exit.TimedOut(terms.silence());
            }
        }
        return child.await();
    }

    private boolean save(Attempt work, WorktreeRescue rescue) {
        String hung = "The command gave no sign of life for " + Durations.format(terms.silence());
        try {
            WorktreeRescue.Saved saved = rescue.save(bundles);
            tell(
                    work,
                    event(EventKinds.COMMAND_HUNG)
                            .with("snapshot", saved.snapshot())
                            .with("bundle", saved.bundle()),
                    hung + ". Its work is saved as " + saved.snapshot() + " and in " + saved.bundle() + ".");
            return true;
        } catch (NotAppliedException e) {
            if (e.code() == ErrorCode.INTERRUPTED) {
                throw e;
            }
            tell(
                    work,
                    event(EventKinds.REPAIR_REFUSED).with("reason", e.getMessage()),
                    hung + ", but is left running, since its work cannot be saved. " + e.getMessage());
            return false;
        }
    }

    /** On a store whose writes are costly there are no heartbeats, and a look would be a fetch. */
    private long ticks(String agent) {
        return session.engine().store().traits().cheapWrites()
                ? new StoredHeartbeats(session)
                        .find(agent)
                        .map(StreamStatus::ticks)
                        .orElse(0L)
                : 0;
    }

    private void tell(Attempt work, NewEvent event, String text) {
        LOG.warn("Task {}: {}", work.manifest().task(), text);
        event.with("task", work.manifest().task());
        try {
            session.as(work.manifest().agent()).update(tx -> {
                tx.emit(event);
                return Outcome.ok(true);
            });
        } catch (CoordException e) {
            LOG.warn("That is not in the event log: {}", e.getMessage());
        }
    }

    private static NewEvent event(String kind) {
        return NewEvent.event("supervisor", kind);
    }
}
