package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.Token;
import dev.coord.core.queue.plan.FailureOdds;
import dev.coord.queue.Verdict;
import dev.coord.queue.WaitingFor;
import dev.coord.spi.repository.CheckResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a target's merger last said it was doing, and what outside systems have said about that.
 *
 * @param reportable the commits on which a report is taken: the live candidates and the tip
 * @param candidates for an entry's id, the shortest live candidate that holds it
 * @param waiting for an entry's id, why the merger cannot advance it
 */
record MergerProgress(
        @Nullable Token merger,
        List<CommitId> reportable,
        Map<String, CommitId> candidates,
        Map<String, WaitingFor> waiting,
        @Nullable String red,
        List<Report> reports,
        Map<String, Integer> flakes,
        FailureOdds odds) {
    static final MergerProgress NONE =
            new MergerProgress(null, List.of(), Map.of(), Map.of(), null, List.of(), Map.of(), FailureOdds.NONE);

    /** @param failure absent for a pass */
    record Report(CommitId commit, String check, @Nullable String failure) {}

    /** Returns the sum of the required reports on a commit; nothing while one is missing and none is a failure. */
    Optional<CheckResult> verdictOn(CommitId commit, List<String> required) {
        List<Report> given = reports.stream()
                .filter(report -> report.commit().equals(commit) && required.contains(report.check()))
                .toList();
        for (Report report : given) {
            if (report.failure() != null) {
                return Optional.of(
                        new CheckResult(Verdict.failed(report.failure()), report.check(), null, report.failure()));
            }
        }
        return given.size() == required.size() ? Optional.of(CheckResult.PASSED) : Optional.empty();
    }

    Map<String, Verdict> verdictsOn(CommitId commit) {
        return reports.stream()
                .filter(report -> report.commit().equals(commit))
                .collect(Collectors.toMap(
                        Report::check,
                        report -> report.failure() == null ? Verdict.passed() : Verdict.failed(report.failure())));
    }

    MergerProgress withReports(List<Report> changed) {
        return new MergerProgress(merger, reportable, candidates, waiting, red, changed, flakes, odds);
    }
}
