package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.core.engine.Deadline;
import dev.coord.core.engine.Emit;
import dev.coord.core.queue.plan.Candidate;
import dev.coord.core.queue.plan.Plan;
import dev.coord.core.task.TaskRules;
import dev.coord.lease.Lease;
import dev.coord.queue.EntryId;
import dev.coord.queue.QueueSettings;
import dev.coord.queue.Rejection;
import dev.coord.queue.Verdict;
import dev.coord.spi.repository.CheckResult;
import dev.coord.spi.repository.Landing;
import dev.coord.spi.repository.RefMove;
import dev.coord.spi.repository.Stacked;
import dev.coord.spi.repository.TargetBranch;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a merger does while it holds one grant of the lease, a step at a time. Only the merger's thread steps it. */
final class Term implements AutoCloseable {
    private static final int PINS_WORTH_DROPPING = 200;
    private static final int FIRST_REST_IN_POLLS = 16;
    private static final int MOST_DOUBLINGS_OF_REST = 4;

    /** When to step again. */
    enum Pace {
        /** At once. */
        BUSY,
        /** When a run ends or the queue changes. */
        WAITING,
        /** The same, but nothing is under way. */
        IDLE
    }

    private final Post post;
    private final Lease lease;
    private final Tally tally;
    private final Runs runs;
    private final Lander lander;
    private final Optional<HostLink> link;
    private @Nullable Pipeline pipeline;
    private Deadline tipTrustedUntil;
    private @Nullable List<CommitId> published;
    private @Nullable Deadline restUntil;
    private int restsSinceLanding;

    Term(Post post, Lease lease, Tally tally, Bell bell) {
        this.post = post;
        this.lease = lease;
        this.tally = tally;
        runs = new Runs(post, tally, bell);
        lander = new Lander(post, lease.token(), tally);
        link = post.queues().host.map(host -> new HostLink(post, lander, host));
        tipTrustedUntil = Deadline.after(Duration.ZERO, post.platform());
    }

    boolean isHeld() {
        return lease.isHeld();
    }

    void pause(String reason, boolean untilResumed) {
        lander.pause(reason, untilResumed);
    }

    /** @param thorough whether somebody will act on an answer of {@link Pace#IDLE} */
    Pace step(boolean thorough) {
        Pace pace = advance(thorough);
        link.ifPresent(HostLink::show);
        return pace;
    }

    private Pace advance(boolean thorough) {
        QueueState state = lander.read();
        link.ifPresent(host -> host.follow(state));
        tally.paused(state.control().pausedFor());
        Control.Intent intent = state.control().intent();
        if (intent != null) {
            distrustTip();
            return lander.settle(intent) == TargetBranch.Settlement.PENDING ? Pace.WAITING : Pace.BUSY;
        }
        if (state.control().isStopped()
                || (state.control().pause() != null && restUntil != null && !restUntil.hasPassed())) {
            dropPipeline();
            return Pace.IDLE;
        }
        restUntil = null;
        Pipeline current = pipeline;
        if (current == null
                || (!state.open().isEmpty() && (tipTrustedUntil.hasPassed() || (thorough && runs.isEmpty())))) {
            current = refresh(state);
        }
        QueueSettings settings = current.settings;
        if (hasNews(host -> host.takeIn(state, settings, false)) || resolveBorrowed(state, current)) {
            return Pace.BUSY;
        }
        Plan plan = current.advance(state);
        note(state, current, plan);
        if (plan.land().isPresent()
                || !plan.guilty().isEmpty()
                || !plan.unmergeable().isEmpty()) {
            return refresh(state) == current ? act(current, plan) : Pace.BUSY;
        }
        Optional<CheckResult> cannotRun = plan.red().filter(red -> red.verdict() instanceof Verdict.CouldNotRun);
        if (cannotRun.isPresent()) {
            rest(cannotRun.get());
            return Pace.BUSY;
        }
        if (state.control().pause() != null) {
            lander.commit(MergerRules::clear);
            return Pace.BUSY;
        }
        if (thorough && runs.isEmpty() && hasNews(host -> host.takeIn(lander.read(), settings, true))) {
            return Pace.BUSY;
        }
        lander.tidy(runs.isEmpty() ? 1 : PINS_WORTH_DROPPING);
        return runs.isEmpty() ? Pace.IDLE : Pace.WAITING;
    }

    /** Pauses and later starts over, since the cause may pass with nobody there to resume, as a full disk does. */
    private void rest(CheckResult cannotRun) {
        pause(
                Verdicts.describe(cannotRun) + "\nIt cannot run on " + post.target()
                        + " itself. Mend that. The merger tries again by itself, or at once on: coord queue resume",
                false);
        dropPipeline();
        int polls = FIRST_REST_IN_POLLS << Math.min(restsSinceLanding++, MOST_DOUBLINGS_OF_REST);
        restUntil = Deadline.after(post.options().poll().multipliedBy(polls), post.platform());
    }

    private boolean hasNews(Predicate<HostLink> reading) {
        return link.isPresent() && reading.test(link.get());
    }

    @Override
    public void close() {
        try (lease) {
            runs.stop();
        }
    }

    /** Reads the tip, and starts over if somebody else has moved it. */
    private Pipeline refresh(QueueState state) {
        CommitId tip = post.branch().tip();
        Pipeline current = pipeline;
        if (current == null || !current.planner.tip().equals(tip)) {
            dropPipeline();
            current = new Pipeline(post, runs, tip, state);
            pipeline = current;
        }
        tipTrustedUntil = Deadline.after(post.options().poll(), post.platform());
        return current;
    }

    private void dropPipeline() {
        runs.cancelAll();
        pipeline = null;
    }

    private void distrustTip() {
        tipTrustedUntil = Deadline.after(Duration.ZERO, post.platform());
    }

    private void note(QueueState state, Pipeline current, Plan plan) {
        Progress progress = current.progress(plan, lease.token());
        List<Emit> events = current.drainEvents();
        if (!events.isEmpty() || !progress.equals(state.progress().withReports(List.of()))) {
            lander.commit((rules, tx) -> rules.note(tx, progress, events));
        }
        List<CommitId> candidates = progress.reportable().stream()
                .filter(commit -> !commit.equals(current.planner.tip()))
                .toList();
        // An earlier merger may have left candidates behind, but only where checks are required.
        if (published == null ? !progress.reportable().isEmpty() : !candidates.equals(published)) {
            post.branch().publish(candidates);
            published = candidates;
        }
    }

    private Pace act(Pipeline current, Plan plan) {
        Rejections words = post.queues().rejections(post.target());
        plan.unmergeable()
                .forEach((id, why) -> lander.reject(current.entry(id), words.unmergeable(current.entry(id), why), ""));
        for (Candidate guilty : plan.guilty()) {
            EntryRecord entry = current.entry(guilty.entry());
            if (lander.reject(
                    entry,
                    words.guilty(entry, guilty.failure()),
                    guilty.failure().tail())) {
                current.planner.blamed();
            }
        }
        return plan.land().map(candidate -> land(current, candidate)).orElse(Pace.BUSY);
    }

    private Pace land(Pipeline current, Candidate candidate) {
        List<Candidate> line = candidate.line();
        List<EntryId> entries = line.stream().map(Candidate::entry).toList();
        List<EntryRecord> records = entries.stream().map(current::entry).toList();
        Landing landing = new Landing(
                new RefMove(post.target(), current.planner.tip(), candidate.commit()),
                post.branch().fence(),
                records.stream().map(EntryRecord::commit).toList(),
                post.hostMerges() ? records.get(0).pullRequest() : null);
        Optional<String> obstacle = post.branch().obstacle(landing);
        if (obstacle.isPresent()) {
            pause(obstacle.get(), false);
            return Pace.IDLE;
        }
        if (hasNews(host -> host.takeIn(records, List.of(candidate.commit()), current.settings))) {
            return Pace.BUSY;
        }
        Deadline trusted = tipTrustedUntil;
        distrustTip();
        Control.Intent intent = new Control.Intent(
                landing, entries, line.stream().map(Candidate::commit).toList());
        if (lander.land(intent, current.settings)) {
            current.planner.landed(candidate);
            restsSinceLanding = 0;
            tipTrustedUntil = trusted;
            if (post.hostMerges() || candidate.paths().contains(QueueSettings.FILE)) {
                dropPipeline();
            }
        }
        return Pace.BUSY;
    }

    /** Frees or rejects one entry that waits for another's commit, if its wait is over. Returns whether it did. */
    private boolean resolveBorrowed(QueueState state, Pipeline current) {
        for (EntryRecord entry : state.open()) {
            for (EntryRecord.Borrowed borrowed : entry.borrowed()) {
                if (state.open().stream().anyMatch(borrowed::isFrom)) {
                    continue;
                }
                TaskId owner = borrowed.task();
                boolean mayStillCome = owner != null
                        && post.session()
                                .read(tx -> TaskRules.state(tx, owner))
                                .filter(task -> task != TaskState.DONE && task != TaskState.CANCELLED)
                                .isPresent();
                post.branch().obtain(entry.commit());
                CommitId tip =
                        mayStillCome ? current.planner.tip() : post.branch().tip();
                if (post.repository().contains(tip, borrowed.commit())) {
                    distrustTip();
                    return lander.commit((rules, tx) -> rules.repaid(tx, entry.id(), borrowed.commit()));
                }
                if (!mayStillCome) {
                    Rejections words = post.queues().rejections(post.target());
                    CommitId squashed = post.repository().contains(entry.commit(), borrowed.commit())
                            ? post.repository().lineage(entry.commit(), tip).squashed()
                            : null;
                    Rejection rejection = squashed == null
                            ? words.abandoned(entry, borrowed)
                            : words.unmergeable(entry, new Stacked.AlreadySquashed(squashed));
                    lander.reject(entry, rejection, "");
                    return true;
                }
            }
        }
        return false;
    }
}
