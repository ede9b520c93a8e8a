package dev.coord.testkit.repository;

import dev.coord.CommitId;
import dev.coord.queue.Check;
import dev.coord.queue.NamedCheck;
import dev.coord.queue.Verdict;
import dev.coord.spi.repository.CheckResult;
import dev.coord.spi.repository.CheckRunner;
import dev.coord.spi.repository.RefMove;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Checks on an {@link InMemoryRepository} whose verdicts a test decides. It remembers each run, and is safe for many threads. */
public final class ScriptedChecks {
    /** Stands in for the checks' bodies, which have no directory to run in. */
    @FunctionalInterface
    public interface Script {
        /** Returns the verdict of the check with this name on these files. */
        Verdict run(String check, SortedMap<String, String> files);
    }

    /** One check that ran to its end. */
    public record Run(CommitId commit, String check, Verdict verdict) {}

    private final InMemoryRepository repository;
    private final Script script;
    private final List<Run> runs = new CopyOnWriteArrayList<>();

    public ScriptedChecks(InMemoryRepository repository, Script script) {
        this.repository = repository;
        this.script = script;
    }

    /** Returns a check for the queue's settings, which the script knows by this name. */
    public static NamedCheck named(String name) {
        return Check.named(name, candidate -> new Verdict.CouldNotRun("Only a script can judge " + name + "."));
    }

    /** Returns the runs so far, in the order in which they ended. */
    public List<Run> runs() {
        return List.copyOf(runs);
    }

    /** Returns the port through which a merger runs these checks. */
    public CheckRunner runner() {
        return (commit, setup, checks) -> {
            for (NamedCheck check : checks) {
                Verdict verdict = script.run(check.name(), repository.files(commit));
                runs.add(new Run(commit, check.name(), verdict));
                if (!verdict.isPass()) {
                    return new CheckResult(verdict, check.name(), null, verdict.summary());
                }
            }
            return CheckResult.PASSED;
        };
    }

    /**
     * Checks that what landed was checked: each move that a merger made went forward, to files on which each of these
     * checks had passed.
     *
     * @throws AssertionError naming the first move that breaks this
     */
    public void assertWhatLandedWasChecked(String... checks) {
        for (RefMove move : repository.moves()) {
            if (!repository.mainline(move.to()).contains(move.from())) {
                throw new AssertionError("The target did not move forward: " + move);
            }
            for (String check : checks) {
                if (runs.stream()
                        .noneMatch(run -> run.check().equals(check)
                                && run.verdict().isPass()
                                && repository.files(run.commit()).equals(repository.files(move.to())))) {
                    throw new AssertionError("The check " + check + " never passed on what landed: " + move);
                }
            }
        }
    }
}
