package dev.coord.workflow.run;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.RefusedException;
import dev.coord.lease.Lease;
import dev.coord.task.TaskId;
import dev.coord.workflow.definition.Action;
import dev.coord.workflow.definition.Definition;
import java.util.List;
import java.util.Optional;

/** Drives one run while it holds the lease. It keeps no state of its own: each turn starts from the checkpoint. */
final class Runner {
    private final RunnerSettings setup;
    private final Definition definition;
    private final FencedRunWriter ledger;
    private final StepRouting routes;
    private final PartThreads crew;

    Runner(RunnerSettings setup, Definition definition, FencedRunWriter ledger) {
        this.setup = setup;
        this.definition = definition;
        this.ledger = ledger;
        this.routes = new StepRouting(definition);
        this.crew = new PartThreads(ledger.session().engine());
    }

    /** Returns the run once it has ended or waits for a person, or the refusal that stopped this runner. */
    Outcome<Checkpoint> drive(Lease lease) {
        lease.keepAlive(crew::abandon);
        try {
            Checkpoint at = ledger.read();
            while (!at.state().hasEnded()) {
                Checkpoint next = turn(at);
                if (next.equals(at)) {
                    break;
                }
                at = next;
            }
            return Outcome.ok(at);
        } catch (RefusedException e) {
            return Outcome.refused(e.reason());
        }
    }

    /** Does the next thing that can be done, and returns the run unchanged if there is none. */
    private Checkpoint turn(Checkpoint at) {
        List<Part> parts;
        try {
            parts = Part.of(definition, at);
        } catch (NotAppliedException e) {
            return advance(routes.failing(at, at.step() + ": " + Values.reason(e.getMessage())));
        }
        Optional<Checkpoint> stopped = routes.stopping(at, parts);
        if (stopped.isPresent()) {
            return advance(stopped.get());
        }
        List<Runnable> work = parts.stream()
                .filter(part -> part.in(at).needsRunner())
                .<Runnable>map(part -> () -> work(part, at))
                .toList();
        if (!work.isEmpty()) {
            requireUnchanged(at);
            crew.run(
                    work,
                    definition.outline().step(at.step()).action() instanceof Action.Parallel group ? group.limit() : 1);
            return ledger.read();
        }
        return at.questions().isEmpty() ? advance(routes.after(at, parts)) : awaitAnswer(at);
    }

    /** A runner may stay for days, and its commands read the listed files from the disk and not from the pin. */
    private void requireUnchanged(Checkpoint at) {
        PinnedFiles pinned = PinnedFiles.of(definition);
        RunRules.unchanged(at, pinned.differenceTo(pinned.reread(definition.file()), ""))
                .orElseThrow();
    }

    private void work(Part part, Checkpoint at) {
        setup.progress().accept(at.run() + ": " + part.name());
        Action action = part.step().action();
        if (action instanceof Action.Gate gate) {
            ledger.record(part, (tx, now) -> part.in(now).asking(AnswerRules.atGate(tx, part, gate)));
        } else if (action instanceof Action.Task task) {
            new TaskPart(setup, ledger, part, new TaskId(at.key(part.name())))
                    .work(task, definition.outline(), part.in(at));
        } else {
            new CodePart(
                            ledger,
                            new CodeRunner(setup, definition.outline().directory(), ledger, part, at.key(part.name())),
                            part)
                    .work(part.in(at));
        }
    }

    private Checkpoint awaitAnswer(Checkpoint at) {
        setup.progress()
                .accept(at.run() + ": waiting at " + at.questions().get(0).gate());
        ledger.await(
                setup.longestWait(),
                (tx, now) -> !now.questions().equals(at.questions())
                        || now.questions().stream().anyMatch(question -> AnswerRules.hasRunOut(tx, question)));
        return ledger.change(AnswerRules::expire);
    }

    /** No question is open at this point, so nobody but the runner can have changed the run since it was read. */
    private Checkpoint advance(Checkpoint to) {
        return ledger.change((tx, at) -> RunRules.advance(tx, to));
    }
}
