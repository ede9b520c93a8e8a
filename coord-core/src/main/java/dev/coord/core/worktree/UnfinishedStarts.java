package dev.coord.core.worktree;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.core.task.AttemptRules;
import dev.coord.core.task.GrantRules;
import dev.coord.core.task.TaskGrant;
import dev.coord.event.EventKinds;
import dev.coord.spi.worktree.Checkouts;
import dev.coord.spi.worktree.Preparation;
import dev.coord.task.TaskId;
import dev.coord.work.HandOver;
import dev.coord.work.Worktree;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The gap between a grant and its worktree. The grant's commit notes the id of a local {@link Preparation}, and the
 * worktree's event removes the note. So an abandoned preparation with a note is a grant that nobody was told of.
 */
public final class UnfinishedStarts {
    private static final Logger LOG = LoggerFactory.getLogger(UnfinishedStarts.class);
    private static final Table<Note> STARTING = new Table<>("starting", Note.class);

    /** Longer than a start can be repeated, and a bound on the notes of machines that never come back. */
    private static final Duration KEPT_FOR = Duration.ofDays(2);

    private static final String WORKER = "worker-";

    private final Checkouts checkouts;
    private final Session session;

    record Note(String repository, TaskId task, Token token) {}

    public UnfinishedStarts(Checkouts checkouts, Session session) {
        this.checkouts = checkouts;
        this.session = session;
    }

    /** Returns an id for a preparation. */
    public String newId() {
        return HexFormat.of().toHexDigits(session.engine().platform().random());
    }

    /** Puts a worker loop on record. If it is closed unfinished, or its process dies, the next start frees its grants. */
    public Preparation beginWorker() {
        return checkouts.prepare(WORKER + newId());
    }

    /** Notes, in the commit of a grant, the preparation that is to make its worktree. */
    public static void begin(Tx tx, String preparation, TaskGrant grant) {
        tx.putFor(
                STARTING.at(preparation),
                new Note(tx.repository(), grant.task().id(), grant.lease().token()),
                KEPT_FOR);
    }

    /** Records that the worktree exists, once. */
    public void complete(Preparation preparation, Worktree worktree) {
        session.update(tx -> {
            if (tx.get(STARTING.at(preparation.id())).isPresent()) {
                tx.delete(STARTING.at(preparation.id()));
                tx.emit(ManifestRules.event(EventKinds.WORKTREE_CREATED, worktree));
                HandOver handOver = worktree.handOver();
                if (handOver != null) {
                    tx.emit(ManifestRules.event(EventKinds.WORK_HANDED_OVER, worktree)
                            .with("from", handOver.branch())
                            .with("commit", handOver.commit())
                            .with("snapshot", handOver.snapshot()));
                }
            }
            return Outcome.ok(true);
        });
        preparation.finish();
    }

    /**
     * Takes away what is half made, and frees the task.
     *
     * @param failure why the task is to blame, if it is; that counts towards parking it
     */
    public void undo(Preparation preparation, @Nullable String failure) {
        Row<Note> row = STARTING.at(preparation.id());
        try {
            preparation.undo();
        } finally {
            Set<String> inGit = checkouts.branchNames();
            session.read(tx -> tx.get(row))
                    .ifPresent(seen -> session.in(seen.repository()).update(tx -> {
                        tx.get(row).ifPresent(note -> {
                            tx.delete(row);
                            tx.emit(NewEvent.event("worktree", EventKinds.START_UNDONE)
                                    .with("task", note.task())
                                    .with("token", note.token()));
                            GrantRules.undoStart(tx, note.task(), note.token(), failure, inGit);
                        });
                        return Outcome.ok(true);
                    }));
        }
        preparation.finish();
    }

    /** Undoes the starts, and frees the workers' grants, whose processes on this machine have died. One that resists holds nobody else up. */
    public void undoAbandoned() {
        checkouts.forEachAbandoned(preparation -> {
            try {
                if (preparation.id().startsWith(WORKER)) {
                    session.update(tx -> {
                        AttemptRules.workerDied(tx, preparation.id());
                        return Outcome.ok(true);
                    });
                    preparation.finish();
                } else {
                    undo(preparation, null);
                }
            } catch (NotAppliedException e) {
                LOG.warn("A start that was cut short cannot be undone yet: {}", e.getMessage());
            }
        });
    }
}
