package dev.coord.core.task;

import dev.coord.core.engine.Row;
import dev.coord.core.engine.StoreFormat;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.queue.EntryId;
import dev.coord.queue.Rejection;
import dev.coord.task.AgentUsage;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Ending;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The history of each task's attempts. */
final class AttemptTable {
    /** A loop of starts and releases has no bound, so the history has one. */
    static final int KEPT = 200;

    private static final Table<AttemptRecord> ATTEMPTS =
            new Table<>("task-attempt", AttemptRecord.class, StoreFormat.WITH_ATTEMPTS);

    private AttemptTable() {}

    /** Returns the number for a task's next attempt, having stored the last one if that was made in format 1. */
    static int nextNumber(Tx tx, TaskRecord task) {
        if (task.attempts() == 0 && task.holding() != null && !task.branches().isEmpty()) {
            tx.put(row(tx, task.id(), 1), latest(tx, task).orElseThrow());
            return 2;
        }
        return task.attempts() + 1;
    }

    /** Begins the attempt of a grant that was just made. */
    static void begin(Tx tx, TaskRecord task) {
        tx.put(row(tx, task.id(), task.attempts()), new Draft(task, task.attempts(), tx.now()).build());
        if (task.attempts() > KEPT) {
            tx.delete(row(tx, task.id(), task.attempts() - KEPT));
        }
    }

    /** Forgets the latest attempt, which never got as far as an agent. Returns the number of the one before. */
    static int forget(Tx tx, TaskRecord task) {
        tx.delete(row(tx, task.id(), numberOf(task)));
        return numberOf(task) - 1;
    }

    /** Returns the attempt of the task's latest grant, unless that was forgotten. */
    static Optional<AttemptRecord> latest(Tx tx, TaskRecord task) {
        if (task.holding() == null) {
            return Optional.empty();
        }
        return tx.get(row(tx, task.id(), numberOf(task)))
                .or(() -> inFormatOne(task))
                .filter(attempt ->
                        attempt.token().equals(task.lastHolding().lease().token()));
    }

    static Optional<AttemptRecord> find(Tx tx, TaskId task, int number) {
        return tx.get(row(tx, task, number));
    }

    static List<AttemptRecord> all(Tx tx, TaskRecord task) {
        return task.attempts() == 0
                ? latest(tx, task).stream().toList()
                : tx.scan(ATTEMPTS.under(tx.repository(), task.id()));
    }

    /** Changes the attempt of the task's latest grant. */
    static void change(Tx tx, TaskRecord task, Consumer<Draft> change) {
        latest(tx, task).ifPresent(attempt -> change(tx, attempt, change));
    }

    static void change(Tx tx, AttemptRecord attempt, Consumer<Draft> change) {
        Draft draft = new Draft(attempt);
        change.accept(draft);
        tx.put(row(tx, attempt.task(), attempt.number()), draft.build());
    }

    private static int numberOf(TaskRecord task) {
        return Math.max(1, task.attempts());
    }

    /** Format 1 kept only the latest grant, which then stands as the first attempt. */
    private static Optional<AttemptRecord> inFormatOne(TaskRecord task) {
        if (task.attempts() > 0 || task.branches().isEmpty()) {
            return Optional.empty();
        }
        LatestGrant holding = task.lastHolding();
        Draft draft = new Draft(
                task, 1, holding.lease().expiresAt().minus(holding.lease().ttl()));
        boolean submitted = task.state() == TaskState.SUBMITTED || task.landedCommit() != null;
        if (submitted) {
            draft.end(Ending.Kind.DONE, holding.endedAt());
            draft.entry = task.entry();
        } else if (task.state() != TaskState.HELD) {
            draft.counted = !task.isFinished() && (holding.failed() || !holding.released());
            draft.end(
                    !draft.counted ? Ending.Kind.STOPPED : holding.released() ? Ending.Kind.FAILED : Ending.Kind.LOST,
                    holding.endedAt());
        }
        return Optional.of(draft.build());
    }

    private static Row<AttemptRecord> row(Tx tx, TaskId task, int number) {
        return ATTEMPTS.at(tx.repository(), task, Table.sortable(number));
    }

    /** The fields that change. */
    static final class Draft {
        private final AttemptRecord base;

        @Nullable
        Instant endedAt;

        Ending.@Nullable Kind ending;
        String summary;
        AgentUsage usage;
        boolean counted;
        boolean outage;

        @Nullable
        EntryId entry;

        @Nullable
        Rejection rejection;

        @Nullable
        String answer;

        private Draft(TaskRecord task, int number, Instant startedAt) {
            this(new AttemptRecord(
                    task.id(),
                    number,
                    task.lastHolding().lease().agent(),
                    task.lastHolding().lease().token(),
                    task.lastHolding().branch(),
                    startedAt,
                    null,
                    null,
                    "",
                    AgentUsage.UNKNOWN,
                    false,
                    false,
                    null,
                    null,
                    null));
        }

        private Draft(AttemptRecord attempt) {
            base = attempt;
            endedAt = attempt.endedAt();
            ending = attempt.ending();
            summary = attempt.summary();
            usage = attempt.usage();
            counted = attempt.counted();
            outage = attempt.outage();
            entry = attempt.entry();
            rejection = attempt.rejection();
            answer = attempt.answer();
        }

        void end(Ending.@Nullable Kind kind, @Nullable Instant at) {
            ending = kind;
            endedAt = at;
        }

        /** Takes what its holder said, and keeps what was there in place of what is missing. */
        void hear(Ending said) {
            summary = said.summary().isBlank() ? summary : said.summary();
            usage = said.usage().equals(AgentUsage.UNKNOWN) ? usage : said.usage();
        }

        private AttemptRecord build() {
            return new AttemptRecord(
                    base.task(),
                    base.number(),
                    base.agent(),
                    base.token(),
                    base.branch(),
                    base.startedAt(),
                    endedAt,
                    ending,
                    summary,
                    usage,
                    counted,
                    outage,
                    entry,
                    rejection,
                    answer);
        }
    }
}
