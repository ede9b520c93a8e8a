package dev.coord.workflow.run;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Rule;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.HeldLease;
import dev.coord.core.lease.LeaseRules;
import dev.coord.core.lease.StoredLeases;
import dev.coord.event.EventKinds;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import dev.coord.task.TaskId;
import dev.coord.workflow.Run;
import dev.coord.workflow.RunId;
import dev.coord.workflow.RunState;
import dev.coord.workflow.definition.Definition;
import dev.coord.workflow.definition.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The workflows API, through the commit loop. */
public final class StoredRuns {
    private final RunnerSettings setup;
    private final Session session;

    public StoredRuns(RunnerSettings setup) {
        this.setup = setup;
        this.session = StoredLeases.sessionOf(setup.agent());
    }

    /** Records a run at its first step. */
    public Run start(Definition definition, Map<String, ?> given) {
        Map<String, Object> all = new TreeMap<>(given);
        List<Field> declared = definition.outline().inputs();
        declared.forEach(input ->
                Optional.ofNullable(input.fallback()).ifPresent(value -> all.putIfAbsent(input.name(), value)));
        Map<String, Object> inputs = Values.given("The input", Field.types(declared), all);
        PinnedFiles pin = PinnedFiles.of(definition);
        return session.request(
                        Request.of("workflow.start", Run.class, pin.workflow().sha256(), inputs),
                        tx -> Outcome.ok(
                                RunRules.start(tx, definition, pin, inputs).toRun(null)))
                .orElseThrow();
    }

    /** Takes a run, if it is pinned to this workflow, and drives it. */
    public Outcome<Run> drive(RunId id, Definition definition) {
        PinnedFiles pin = PinnedFiles.of(definition);
        Rule<Grant> take = tx -> RunRules.open(tx, id)
                .flatMap(at -> RunRules.unchanged(at, RunRules.difference(tx, id, definition, pin)))
                .flatMap(at -> RunRules.free(tx, at))
                .flatMap(at -> LeaseRules.grant(tx, RunRules.role(id), setup.ttl(), null));
        Outcome<Checkpoint> driven = whenFree(id, Request.of("workflow.resume", Grant.class, id), take)
                .flatMap(grant -> {
                    try (Lease lease = HeldLease.answering(session, grant)) {
                        return new Runner(
                                        setup,
                                        definition,
                                        new FencedRunWriter(session.withRequestId(null), id, lease.token()))
                                .drive(lease);
                    }
                });
        if (driven.isOk()) {
            return driven.map(at -> at.toRun(null));
        }
        Checkpoint now = session.read(tx -> RunRules.require(tx, id));
        if (now.state() == RunState.CANCELLED) {
            // This runner may have added a task just after the run was cancelled.
            endWork(now);
        }
        return now.state().hasEnded() ? Outcome.ok(now.toRun(null)) : driven.map(at -> at.toRun(null));
    }

    /** Pins a run to a changed workflow, if its state fits. */
    public Outcome<Run> migrate(RunId id, Definition definition) {
        PinnedFiles pin = PinnedFiles.of(definition);
        Rule<Checkpoint> rule = tx -> RunRules.open(tx, id).flatMap(at -> {
            if (RunRules.difference(tx, id, definition, pin).isEmpty()) {
                return Outcome.ok(at.migrated(definition, at.number(), at.fields(), Map.of()));
            }
            return RunRules.free(tx, at)
                    .flatMap(free -> Migration.fit(free, definition))
                    .map(fitted -> {
                        RunRules.pin(tx, id, pin);
                        RunRules.save(
                                tx,
                                fitted,
                                RunRules.event(EventKinds.WORKFLOW_MIGRATED, fitted)
                                        .with("sha256", pin.workflow().sha256()));
                        return at;
                    });
        });
        // The rule answers with the parts that it replaced, whose commands no later runner would know of.
        return whenFree(id, Request.of("workflow.migrate", Checkpoint.class, id), rule)
                .map(replaced -> {
                    replaced.parts().forEach((name, part) -> part.endCommand(replaced.key(name)));
                    return get(id);
                });
    }

    /** Answers one question. */
    public Outcome<Run> answer(RunId id, String gate, Map<String, ?> fields) {
        return session.request(
                Request.of("workflow.answer", Run.class, id, gate, fields),
                tx -> RunRules.open(tx, id)
                        .flatMap(at -> AnswerRules.answer(tx, at, gate, fields))
                        .map(at -> RunRules.describe(tx, at)));
    }

    /** Ends a run and its work. After a crash between the two, a repeat does the rest. */
    public Outcome<Run> cancel(RunId id) {
        return session.requestThen(
                Request.of("workflow.cancel", Checkpoint.class, id), tx -> RunRules.cancel(tx, id), cancelled -> {
                    endWork(cancelled);
                    return cancelled.toRun(null);
                });
    }

    /** Returns a run. */
    public Run get(RunId id) {
        return session.read(tx -> RunRules.describe(tx, RunRules.require(tx, id)));
    }

    /** Returns the runs, oldest first. */
    public List<Run> list(boolean endedToo) {
        return session.read(tx -> RunRules.list(tx, endedToo).stream()
                .map(at -> RunRules.describe(tx, at))
                .toList());
    }

    /** These requests are safe to repeat, so they leave the caller's id to the start of the run. */
    private <T> Outcome<T> whenFree(RunId id, Request<T> request, Rule<T> rule) {
        Session own = session.withRequestId(null);
        Outcome<T> first = own.await(request, setup.longestWait(), refusal -> refusal.code() == ErrorCode.HELD, rule);
        return first.isRefused(ErrorCode.HELD) && outlasts(id) ? own.request(request, rule) : first;
    }

    /** Only time tells a dead runner from a live one: its lease runs out, or is renewed. Returns whether it is gone. */
    private boolean outlasts(RunId id) {
        Function<Tx, Optional<Grant>> runner = tx -> LeaseRules.live(tx, RunRules.role(id));
        Optional<Grant> seen = session.read(runner);
        if (seen.isPresent() && seen.get().ttl().compareTo(RunnerSettings.DEFAULT_TTL) > 0) {
            return false;
        }
        seen.ifPresent(grant ->
                setup.progress().accept(id + ": waiting to see whether " + grant.agent() + " still drives it"));
        return session.awaitRead(
                        RunnerSettings.DEFAULT_TTL.multipliedBy(2), runner, now -> now.isEmpty() || !now.equals(seen))
                .isEmpty();
    }

    private void endWork(Checkpoint cancelled) {
        cancelled.parts().forEach((name, part) -> {
            if (part.phase() == PartProgress.Phase.STARTED && part.kind() == PartProgress.Kind.TASK) {
                setup.tasks()
                        .find(new TaskId(cancelled.key(name)))
                        .ifPresent(task -> setup.tasks().cancel(task.id()));
            }
            part.endCommand(cancelled.key(name));
        });
    }
}
