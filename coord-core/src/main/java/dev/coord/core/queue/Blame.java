package dev.coord.core.queue;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.core.task.BranchRules;
import dev.coord.queue.AttributedLine;
import dev.coord.queue.Attribution;
import dev.coord.queue.Attribution.Evidence;
import dev.coord.spi.repository.Provenance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers who made a commit or a line, from the strongest evidence that there is. */
record Blame(Queues queues, Session session, String target) {
    Attribution commit(String revision) {
        CommitId tip = queues.target(target).tip();
        CommitId commit = resolve(revision);
        return requireNonNull(attribute(Set.of(commit), tip).get(commit));
    }

    List<AttributedLine> lines(String path, @Nullable String revision) {
        CommitId tip = queues.target(target).tip();
        List<Provenance.Line> lines = provenance()
                .lines(revision == null ? tip : resolve(revision), Limits.line("path", path))
                .orElseThrow(() -> NotAppliedException.notFound(
                        "There is no file " + Limits.quote(path) + " in " + (revision == null ? target : revision)
                                + ".",
                        "Give the path of a committed file, from the repository's root."));
        Map<CommitId, Attribution> attributions =
                attribute(lines.stream().map(Provenance.Line::commit).collect(Collectors.toSet()), tip);
        return IntStream.range(0, lines.size())
                .mapToObj(i -> new AttributedLine(
                        i + 1,
                        lines.get(i).text(),
                        requireNonNull(attributions.get(lines.get(i).commit()))))
                .toList();
    }

    private Map<CommitId, Attribution> attribute(Set<CommitId> commits, CommitId tip) {
        Map<CommitId, Provenance.Origin> origins = provenance().origins(commits, tip);
        Map<CommitId, String> branches = origins.size() == commits.size()
                ? Map.of()
                : provenance()
                        .branches(
                                commits,
                                branch -> session.read(tx -> BranchRules.grantedTo(tx, branch))
                                        .isPresent());
        return session.read(tx -> {
            List<EntryRecord> open = new QueueTables(tx).open();
            Map<CommitId, Attribution> all = new HashMap<>();
            for (CommitId commit : commits) {
                Provenance.Origin origin = origins.get(commit);
                all.put(
                        commit,
                        origin != null ? landed(tx, commit, origin) : unlanded(tx, commit, branches.get(commit), open));
            }
            return all;
        });
    }

    private static Attribution landed(Tx tx, CommitId commit, Provenance.Origin origin) {
        boolean recorded = new QueueTables(tx)
                .find(origin.entry())
                .map(EntryRecord::ending)
                .filter(ending -> origin.landedAs().equals(ending.landedCommit()))
                .isPresent();
        return new Attribution(
                commit, origin.agent(), origin.task(), origin.entry(), recorded ? Evidence.LOG : Evidence.TRAILERS);
    }

    private static Attribution unlanded(Tx tx, CommitId commit, @Nullable String branch, List<EntryRecord> open) {
        Optional<EntryRecord> entry = open.stream()
                .filter(each ->
                        each.commits().contains(commit) && each.borrowed().isEmpty())
                .findFirst();
        return Optional.ofNullable(branch)
                .flatMap(name -> BranchRules.granted(tx, name))
                .map(granted -> new Attribution(
                        commit,
                        granted.agent(),
                        granted.task(),
                        entry.map(EntryRecord::id).orElse(null),
                        Evidence.BRANCH))
                .or(() -> entry.map(each -> new Attribution(
                        commit,
                        each.inherited().isEmpty() ? each.agent() : null,
                        each.task(),
                        each.id(),
                        Evidence.LOG)))
                .orElse(new Attribution(commit, null, null, null, Evidence.UNKNOWN));
    }

    private CommitId resolve(String revision) {
        return provenance()
                .resolve(Limits.line("revision", revision))
                .orElseThrow(() -> NotAppliedException.notFound(
                        Limits.quote(revision) + " names no commit.", "Give a commit's id or a branch."));
    }

    private Provenance provenance() {
        return queues.repository.provenance();
    }
}
