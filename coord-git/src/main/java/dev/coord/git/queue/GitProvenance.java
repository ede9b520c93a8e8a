package dev.coord.git.queue;

import dev.coord.CommitId;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.git.Git;
import dev.coord.queue.EntryId;
import dev.coord.spi.repository.Provenance;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Attribution from trailers, the shape of history and the reflogs. */
final class GitProvenance implements Provenance {
    private static final Pattern BLAME_HEADER = Pattern.compile("([0-9a-f]{40,64}) \\d+ \\d+( \\d+)?");
    private static final List<String> NODE_FIELDS = List.of(
            "%H",
            "%P",
            Trailers.format(Trailers.ENTRY),
            Trailers.format(Trailers.TASK),
            Trailers.format(Trailers.AGENT),
            Trailers.format(Trailers.INHERITED));

    private record Node(List<String> parents, String entry, String task, String agent, List<String> inherited) {}

    /** A commit still to be visited, with the origin of whatever has none of its own. */
    private record Visit(String commit, @Nullable Origin origin) {}

    private final Git git;
    private final History history;

    GitProvenance(Git git, History history) {
        this.git = git;
        this.history = history;
    }

    @Override
    public Optional<CommitId> resolve(String revision) {
        return git.resolve(revision);
    }

    @Override
    public Optional<List<Line>> lines(CommitId commit, String path) {
        if (!git.attempt("cat-file", "-t", commit + ":" + path).line().equals("blob")) {
            return Optional.empty();
        }
        String output = git.run(
                        "blame", "--porcelain", "--no-textconv", "--no-ignore-revs-file", commit.value(), "--", path)
                .output();
        List<Line> lines = new ArrayList<>();
        CommitId current = commit;
        for (String line : output.split("\n", -1)) {
            Matcher header = BLAME_HEADER.matcher(line);
            if (header.matches()) {
                current = new CommitId(header.group(1));
            } else if (line.startsWith("\t")) {
                lines.add(new Line(current, line.substring(1, line.length() - (line.endsWith("\r") ? 1 : 0))));
            }
        }
        return Optional.of(lines);
    }

    /**
     * A commit belongs to the oldest landing that contains it. So the walk takes a first parent before the other
     * parents, and within a landing the commits of earlier holders before the rest.
     */
    @Override
    public Map<CommitId, Origin> origins(Set<CommitId> commits, CommitId tip) {
        Map<String, Node> unvisited = graph(tip);
        Map<CommitId, Origin> origins = new HashMap<>();
        Deque<Visit> stack = new ArrayDeque<>(List.of(new Visit(tip.value(), null)));
        while (!stack.isEmpty()) {
            Visit visit = stack.pop();
            Node node = unvisited.remove(visit.commit());
            if (node == null) {
                continue;
            }
            CommitId commit = new CommitId(visit.commit());
            Origin own = originOf(commit, node);
            Origin origin = own != null ? own : visit.origin();
            if (origin != null && commits.contains(commit)) {
                origins.put(commit, origin);
            }
            node.parents().stream().skip(1).forEach(parent -> stack.push(new Visit(parent, origin)));
            if (own != null && node.parents().size() > 1) {
                for (String inherited : node.inherited()) {
                    String[] commitAndAgent = inherited.split(" ", 2);
                    String agent = commitAndAgent.length == 2 ? Trailers.unquoted(commitAndAgent[1]) : null;
                    stack.push(new Visit(commitAndAgent[0], new Origin(commit, own.entry(), own.task(), agent)));
                }
            }
            node.parents().stream().limit(1).forEach(parent -> stack.push(new Visit(parent, visit.origin())));
        }
        return origins;
    }

    @Override
    public List<Origin> landings(CommitId tip, Instant since) {
        List<String> fields = new ArrayList<>(NODE_FIELDS);
        fields.add("%ct");
        return history.rows(fields, "--first-parent", "--reverse", "--grep=^" + Trailers.ENTRY, tip.value()).stream()
                .filter(row -> Long.parseLong(row.get(NODE_FIELDS.size())) >= since.getEpochSecond())
                .flatMap(row -> Stream.ofNullable(originOf(new CommitId(row.get(0)), node(row))))
                .toList();
    }

    @Override
    public Map<CommitId, String> branches(Set<CommitId> commits, Predicate<String> ofInterest) {
        Map<CommitId, String> found = new HashMap<>();
        git.run("for-each-ref", "--format=%(refname:strip=2)", "refs/heads")
                .output()
                .lines()
                .filter(ofInterest)
                .forEach(branch -> history.madeOn("refs/heads/" + branch).orElse(Set.of()).stream()
                        .map(CommitId::new)
                        .filter(commits::contains)
                        .forEach(commit -> found.putIfAbsent(commit, branch)));
        return found;
    }

    private Map<String, Node> graph(CommitId tip) {
        Map<String, Node> graph = new HashMap<>();
        history.rows(NODE_FIELDS, tip.value()).forEach(row -> graph.put(row.get(0), node(row)));
        return graph;
    }

    private static Node node(List<String> row) {
        return new Node(
                List.of(row.get(1).split(" ", -1)),
                row.get(2),
                Trailers.unquoted(row.get(3)),
                Trailers.unquoted(row.get(4)),
                Trailers.values(row.get(5)));
    }

    private static @Nullable Origin originOf(CommitId commit, Node node) {
        if (node.entry().isEmpty() || node.agent().isEmpty()) {
            return null;
        }
        try {
            boolean squashesSeveral =
                    node.parents().size() == 1 && !node.inherited().isEmpty();
            return new Origin(
                    commit,
                    new EntryId(node.entry()),
                    node.task().isEmpty() ? null : new TaskId(node.task()),
                    squashesSeveral ? null : Limits.name("agent", node.agent()));
        } catch (NotAppliedException e) {
            // Anybody can write a trailer, and one that the merger could not have written is no evidence.
            return null;
        }
    }
}
