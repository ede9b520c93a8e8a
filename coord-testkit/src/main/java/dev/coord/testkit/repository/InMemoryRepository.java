package dev.coord.testkit.repository;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.queue.EntryId;
import dev.coord.spi.repository.Change;
import dev.coord.spi.repository.Landing;
import dev.coord.spi.repository.QueueRepository;
import dev.coord.spi.repository.RefMove;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A repository in memory, with the branch {@code main}. It remembers every move that a merger makes. It is safe for
 * many threads, and gives the same commits for the same calls.
 */
public final class InMemoryRepository {
    /** The branch that exists from the start. */
    public static final String MAIN = "main";

    final CommitGraph graph = new CommitGraph();
    private final Map<String, CommitId> branches = new TreeMap<>();
    private final Map<CommitId, String> madeOn = new HashMap<>();
    private final Map<String, Integer> fences = new TreeMap<>();
    private final List<RefMove> moves = new ArrayList<>();
    private volatile Predicate<SortedMap<String, String>> refused = files -> false;

    public InMemoryRepository() {
        branches.put(MAIN, graph.add(new CommitGraph.Node(List.of(), new TreeMap<>(), "Begin", null, List.of())));
    }

    /** Commits one file to a branch, which starts from {@code main} if it is new. On a target, that is an outside push. */
    public synchronized CommitId commit(String branch, String path, String content) {
        CommitId parent = branches.getOrDefault(branch, tip(MAIN));
        SortedMap<String, String> files = new TreeMap<>(files(parent));
        files.put(path, content);
        CommitId commit = graph.add(
                new CommitGraph.Node(List.of(parent), files, "Change " + path + " on " + branch, null, List.of()));
        branches.put(branch, commit);
        madeOn.put(commit, branch);
        return commit;
    }

    /** Points a branch at any commit, as a forced push does. */
    public synchronized void reset(String branch, CommitId commit) {
        branches.put(branch, commit);
    }

    /** Refuses from now on to move a target to files that match, as a remote's hook or its scan for secrets does. */
    public void refuse(Predicate<SortedMap<String, String>> content) {
        refused = content;
    }

    /** Returns a branch's commit. */
    public CommitId tip(String branch) {
        return find(branch)
                .orElseThrow(() -> NotAppliedException.notFound("There is no branch " + branch + ".", "Commit to it."));
    }

    /** Returns the text of each file in a commit, by its path. */
    public SortedMap<String, String> files(CommitId commit) {
        return Collections.unmodifiableSortedMap(graph.get(commit).files());
    }

    /** Returns a commit's first-parent history, oldest first. */
    public List<CommitId> mainline(CommitId tip) {
        return graph.mainline(tip);
    }

    /** Returns the entries in a commit's first-parent history, oldest first. */
    public List<EntryId> entriesIn(CommitId tip) {
        return mainline(tip).stream()
                .map(commit -> graph.get(commit).change())
                .filter(Objects::nonNull)
                .map(Change::entry)
                .toList();
    }

    /** Returns the moves that mergers have made, in order. */
    public synchronized List<RefMove> moves() {
        return List.copyOf(moves);
    }

    /**
     * Returns this repository as one process reaches it.
     *
     * @param step is told the name of each call on a target before it acts, and again with "after " before the name
     *     once it has. It may block, as a paused process does, or throw, as a failed call or a lost reply does.
     */
    public QueueRepository connect(Consumer<String> step) {
        return new InMemoryPort(this, step);
    }

    synchronized Set<String> branchNames() {
        return new TreeSet<>(branches.keySet());
    }

    synchronized void delete(String branch) {
        branches.remove(branch);
    }

    /** Commits these very files to a branch, with further parents for a merge. */
    synchronized CommitId commitAll(
            String branch, SortedMap<String, String> files, String message, List<CommitId> merged) {
        CommitId commit = graph.add(new CommitGraph.Node(
                Stream.concat(Stream.of(tip(branch)), merged.stream()).toList(),
                files,
                message + "\n\nOn " + branch,
                null,
                List.of()));
        branches.put(branch, commit);
        madeOn.put(commit, branch);
        return commit;
    }

    boolean contains(CommitId tip, CommitId commit) {
        return graph.ancestry(tip).contains(commit);
    }

    synchronized Optional<CommitId> find(String branch) {
        return Optional.ofNullable(branches.get(branch));
    }

    synchronized Optional<String> madeOn(CommitId commit) {
        return Optional.ofNullable(madeOn.get(commit));
    }

    synchronized String fence(String target) {
        return Integer.toString(fences.getOrDefault(target, 0));
    }

    /** Swaps the fence if it still has the landing's value, and returns whether it had. */
    synchronized boolean closeFence(Landing landing) {
        String target = landing.move().branch();
        boolean open = fence(target).equals(landing.fence());
        if (open) {
            fences.merge(target, 1, Integer::sum);
        }
        return open;
    }

    synchronized boolean move(Landing landing) {
        RefMove move = landing.move();
        if (refused.test(files(move.to()))) {
            throw new RefusedException(
                    Refusal.of(ErrorCode.NOT_ALLOWED, "The repository refuses this content.", "Take it out."));
        }
        boolean moved = tip(move.branch()).equals(move.from()) && closeFence(landing);
        if (moved) {
            branches.put(move.branch(), move.to());
            moves.add(move);
        }
        return moved;
    }
}
