package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.RefusedException;
import dev.coord.core.engine.Deadline;
import dev.coord.core.engine.NewEvent;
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
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a merger does while it holds one grant of the lease, a step at a time. Only the merger's thread steps it. */
final class ActiveMerger implements AutoCloseable {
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

    private final MergerContext context;
    private final Lease lease;
    private final MergerCounts counts;
    private final CheckRuns runs;
    private final Lander lander;
    private final Optional<PullRequestSync> link;
    private final RefusedLandings refusals = new RefusedLandings();
    private @Nullable CheckPipeline pipeline;
    private Deadline tipTrustedUntil;
    private @Nullable Set<CommitId> published;
    private @Nullable Deadline restUntil;
    private int restsSinceLanding;

    ActiveMerger(MergerContext context, Lease lease, MergerCounts counts, WakeUpSignal wakeUp) {
        this.context = context;
        this.lease = lease;
        this.counts = counts;
        runs = new CheckRuns(context, counts, wakeUp);
        lander = new Lander(context, lease.token(), counts);
        link = context.queues().host.map(host -> new PullRequestSync(context, lander, host));
        tipTrustedUntil = Deadline.after(Duration.ZERO, context.platform());
    }

    boolean isHeld() {
        return lease.isHeld();
    }

    void pause(String reason, boolean untilResumed) {
        lander.pause(reason, untilResumed);
    }

    /** Unlike the rest, any thread may call it. */
    void pauseUnlessPaused(String reason) {
        lander.commit((rules, tx) -> rules.pauseUnlessPaused(tx, new QueueControl.Pause(reason, false)));
    }

    /** @param thorough whether somebody will act on an answer of {@link Pace#IDLE} */
    Pace step(boolean thorough) {
        Pace pace = advance(thorough);
        link.ifPresent(PullRequestSync::show);
        return pace;
    }

    private Pace advance(boolean thorough) {
        QueueState state = lander.read();
        link.ifPresent(host -> host.follow(state));
        counts.paused(state.control().pausedFor());
        QueueControl.Intent intent = state.control().intent();
        if (intent != null) {
            distrustTip();
            return lander.settle(intent) == TargetBranch.Settlement.PENDING ? Pace.WAITING : Pace.BUSY;
        }
        if (liftsRefusalPause(state)) {
            return Pace.BUSY;
        }
        if (state.control().isStopped()
                || (state.control().pause() != null && restUntil != null && !restUntil.hasPassed())) {
            dropPipeline();
            return Pace.IDLE;
        }
        restUntil = null;
        CheckPipeline current = pipeline;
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
        if (!publish(current, plan)) {
            return Pace.BUSY;
        }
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
        if (!refusals.aside().isEmpty() && !current.hasEntries()) {
            pauseForRefusals();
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
                Verdicts.describe(cannotRun) + "\nIt cannot run on " + context.target()
                        + " itself. Mend that. The merger tries again by itself, or at once on: coord queue resume",
                false);
        dropPipeline();
        int polls = FIRST_REST_IN_POLLS << Math.min(restsSinceLanding++, MOST_DOUBLINGS_OF_REST);
        restUntil = Deadline.after(context.options().poll().multipliedBy(polls), context.platform());
    }

    private boolean hasNews(Predicate<PullRequestSync> reading) {
        return link.isPresent() && reading.test(link.get());
    }

    @Override
    public void close() {
        try (lease) {
            runs.stop();
        }
    }

    /** Reads the tip, and starts over if somebody else has moved it. */
    private CheckPipeline refresh(QueueState state) {
        CommitId tip = context.branch().tip();
        CheckPipeline current = pipeline;
        if (current == null || !current.planner.tip().equals(tip)) {
            dropPipeline();
            current = new CheckPipeline(context, runs, refusals, tip, state);
            pipeline = current;
        }
        tipTrustedUntil = Deadline.after(context.options().poll(), context.platform());
        return current;
    }

    private void dropPipeline() {
        runs.cancelAll();
        pipeline = null;
    }

    private void distrustTip() {
        tipTrustedUntil = Deadline.after(Duration.ZERO, context.platform());
    }

    private void note(QueueState state, CheckPipeline current, Plan plan) {
        MergerProgress progress = current.progress(plan, lease.token());
        List<NewEvent> events = current.drainEvents();
        if (!events.isEmpty() || !progress.equals(state.progress().withReports(List.of()))) {
            lander.commit((rules, tx) -> rules.note(tx, progress, events));
        }
    }

    /** Shows the live candidates to outside systems, the shortest first. Returns false if the repository refuses one. */
    private boolean publish(CheckPipeline current, Plan plan) {
        boolean required = !current.settings.requiredChecks().isEmpty();
        List<Candidate> wanted = required
                ? plan.live().stream()
                        .distinct()
                        .sorted(Comparator.comparing(
                                candidate -> candidate.line().size()))
                        .toList()
                : List.of();
        Set<CommitId> commits =
                wanted.stream().map(Candidate::commit).collect(Collectors.toCollection(LinkedHashSet::new));
        // An earlier merger may have left candidates behind, but only where checks are required.
        if (published == null ? !required : commits.equals(published)) {
            return true;
        }
        Set<CommitId> shown = new LinkedHashSet<>(published == null ? Set.of() : published);
        published = null;
        try {
            context.branch().publish(List.copyOf(commits));
        } catch (RefusedException refusal) {
            // One push held them all, so they go again one at a time, to see which it was.
            shown.retainAll(commits);
            context.branch().publish(List.copyOf(shown));
            for (Candidate candidate : wanted) {
                try {
                    if (shown.add(candidate.commit())) {
                        context.branch().publish(List.copyOf(shown));
                    }
                } catch (RefusedException e) {
                    refused(current, candidate, e);
                    return false;
                }
            }
        }
        published = commits;
        return true;
    }

    private void refused(CheckPipeline current, Candidate candidate, RefusedException refusal) {
        String words = Verdicts.shortened(String.valueOf(refusal.getMessage()));
        List<EntryId> entries = candidate.line().stream().map(Candidate::entry).toList();
        if (refusals.refused(entries, words + " " + refusal.hint())) {
            EntryRecord culprit = current.entry(candidate.entry());
            lander.reject(culprit, context.queues().rejections(context.target()).refused(culprit, words), "");
        }
    }

    private void pauseForRefusals() {
        if (refusals.lastWords().isEmpty()) {
            // They were refused under an earlier merger, and the reason must quote the repository.
            refusals.retry();
            return;
        }
        List<EntryId> refused = refusals.aside();
        String reason = "The landing of "
                + Rejections.sample(refused.stream().map(EntryId::value).toList())
                + " was refused, and no other entry is here to show whether the content is the cause. "
                + refusals.lastWords()
                + "\nThe merger goes on with the next entry that comes, or on: coord queue resume";
        lander.pause(new QueueControl.Pause(reason, true, refused));
    }

    /** Ends a pause for refused landings once there is another entry to try, or none of those is left. */
    private boolean liftsRefusalPause(QueueState state) {
        QueueControl.Pause pause = state.control().pause();
        List<EntryId> refused = pause == null ? null : pause.refused();
        if (pause == null || refused == null) {
            return false;
        }
        QueueSettings settings =
                context.options().overrides().apply(context.queues().settingsToShow(context.target()));
        if (state.open().stream().anyMatch(entry -> refused.contains(entry.id()))
                && state.open().stream().noneMatch(entry -> !refused.contains(entry.id()) && entry.mayLand(settings))) {
            return false;
        }
        if (lander.commit((rules, tx) -> rules.lift(tx, pause))) {
            refusals.continueFrom(refused, state.control().resumed().resumes());
        }
        return true;
    }

    private Pace act(CheckPipeline current, Plan plan) {
        Rejections words = context.queues().rejections(context.target());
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

    private Pace land(CheckPipeline current, Candidate candidate) {
        List<Candidate> line = candidate.line();
        List<EntryId> entries = line.stream().map(Candidate::entry).toList();
        List<EntryRecord> records = entries.stream().map(current::entry).toList();
        Landing landing = new Landing(
                new RefMove(context.target(), current.planner.tip(), candidate.commit()),
                context.branch().fence(),
                records.stream().map(EntryRecord::commit).toList(),
                context.hostMerges() ? records.get(0).pullRequest() : null);
        Optional<String> obstacle;
        try {
            obstacle = context.queues()
                    .placement
                    .objection(context.target(), landing.move().from())
                    .or(() -> context.branch().obstacle(landing));
        } catch (RefusedException e) {
            refused(current, candidate, e);
            return Pace.BUSY;
        }
        if (obstacle.isPresent()) {
            pause(obstacle.get(), false);
            return Pace.IDLE;
        }
        if (hasNews(host -> host.takeIn(records, List.of(candidate.commit()), current.settings))) {
            return Pace.BUSY;
        }
        Deadline trusted = tipTrustedUntil;
        distrustTip();
        QueueControl.Intent intent = new QueueControl.Intent(
                landing, entries, line.stream().map(Candidate::commit).toList());
        if (lander.land(intent, current.settings, refusal -> refused(current, candidate, refusal))) {
            refusals.landed();
            current.planner.landed(candidate);
            restsSinceLanding = 0;
            tipTrustedUntil = trusted;
            if (context.hostMerges() || candidate.paths().contains(QueueSettings.FILE)) {
                dropPipeline();
            }
        }
        return Pace.BUSY;
    }

    /** Frees or rejects one entry that waits for another's commit, if its wait is over. Returns whether it did. */
    private boolean resolveBorrowed(QueueState state, CheckPipeline current) {
        for (EntryRecord entry : state.open()) {
            for (EntryRecord.Borrowed borrowed : entry.borrowed()) {
                if (state.open().stream().anyMatch(borrowed::isFrom)) {
                    continue;
                }
                TaskId owner = borrowed.task();
                boolean mayStillCome = owner != null
                        && context.session()
                                .read(tx -> TaskRules.state(tx, owner))
                                .filter(task -> task != TaskState.DONE && task != TaskState.CANCELLED)
                                .isPresent();
                context.branch().obtain(entry.commit());
                CommitId tip =
                        mayStillCome ? current.planner.tip() : context.branch().tip();
                if (context.repository().contains(tip, borrowed.commit())) {
                    distrustTip();
                    return lander.commit((rules, tx) -> rules.repaid(tx, entry.id(), borrowed.commit()));
                }
                if (!mayStillCome) {
                    Rejections words = context.queues().rejections(context.target());
                    CommitId squashed = context.repository().contains(entry.commit(), borrowed.commit())
                            ? context.repository().lineage(entry.commit(), tip).squashed()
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
