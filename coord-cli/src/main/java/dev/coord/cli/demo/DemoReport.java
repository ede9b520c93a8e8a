package dev.coord.cli.demo;

import static dev.coord.runtime.catalogue.TextTable.cells;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import dev.coord.event.EventQuery;
import dev.coord.git.Git;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.catalogue.Reply;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.runtime.text.ShellWords;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a demo did, read back from Git and the event log.
 *
 * @param landed the first-parent commits on main that name a task in a trailer
 * @param landedTwice how many of those name a task that another names too
 * @param dirtyFiles the lines of {@code git status} in the main checkout
 * @param originalTree for a replay, the tree that it should arrive at
 */
record DemoReport(
        Path repository,
        List<Line> tasks,
        int landed,
        int landedTwice,
        long grants,
        long rejections,
        long lapses,
        int events,
        boolean gapless,
        long dirtyFiles,
        String tree,
        @Nullable String originalTree,
        @Nullable Boolean treesEqual)
        implements Reply.Partial {
    /** One task: who held it, in order, and what became of it. */
    record Line(
            TaskId task,
            String title,
            TaskState state,
            List<String> agents,
            @Nullable String commit) {}

    private static final int TITLE_CHARS = 50;

    static DemoReport read(GitCoord coord, DemoDirectory stage, CommitId start, @Nullable String originalTree) {
        Git git = stage.git();
        List<String[]> landings = git.run(
                        "log",
                        "--first-parent",
                        "--no-show-signature",
                        "--format=%H %(trailers:key=Coord-Task,valueonly,separator=%x20)",
                        start + "..main",
                        "--")
                .output()
                .lines()
                .map(line -> line.split(" ", 2))
                .filter(line -> !line[1].isEmpty())
                .toList();
        Map<String, String> commits =
                landings.stream().collect(Collectors.toMap(line -> line[1], line -> line[0], (newer, older) -> newer));
        List<Event> log = coord.agent("planner").events().read(EventQuery.all());
        List<Line> lines = coord.agent("planner").tasks().list().stream()
                .map(task -> new Line(
                        task.id(),
                        task.title(),
                        task.state(),
                        ofKind(log, EventKinds.TASK_STARTED)
                                .filter(event ->
                                        task.id().value().equals(event.data().get("task")))
                                .map(Event::agent)
                                .toList(),
                        commits.get(task.id().value())))
                .toList();
        String tree = git.run("rev-parse", "main^{tree}").line();
        return new DemoReport(
                stage.repository(),
                lines,
                landings.size(),
                landings.size() - commits.size(),
                ofKind(log, EventKinds.TASK_STARTED).count(),
                ofKind(log, EventKinds.TASK_RETURNED).count(),
                ofKind(log, EventKinds.TASK_LAPSED).count(),
                log.size(),
                IntStream.range(0, log.size()).allMatch(i -> log.get(i).seq() == i + 1),
                git.run("status", "--porcelain").output().lines().count(),
                tree,
                originalTree,
                originalTree == null ? null : originalTree.equals(tree));
    }

    @Override
    public Optional<Refusal> shortfall() {
        if (landedTwice > 0 || !gapless || (landed == tasks.size() && Boolean.FALSE.equals(treesEqual))) {
            return Optional.of(Refusal.of(
                    ErrorCode.INTERNAL,
                    "The log or the target is not as coord promises.",
                    "Report this, with the repository."));
        }
        return landed == tasks.size()
                ? Optional.empty()
                : Optional.of(Refusal.of(
                        ErrorCode.REJECTED,
                        landed + " of " + tasks.size() + " tasks landed.",
                        "See why in the repository, with: coord queue list"));
    }

    String text() {
        String table = TextTable.of(
                tasks,
                "No tasks.",
                "TASK STATE HELD-BY COMMIT TITLE",
                line -> cells(
                        line.task,
                        line.state,
                        line.agents,
                        line.commit == null ? null : line.commit.substring(0, 10),
                        line.title.substring(0, Math.min(line.title.length(), TITLE_CHARS))));
        TextTable figures = new TextTable()
                .row(
                        "From Git",
                        landed + " of " + tasks.size() + " tasks landed, " + landedTwice + " twice; " + dirtyFiles
                                + " lines in git status")
                .row(
                        "From the log",
                        events + " events " + (gapless ? "without a gap" : "WITH A GAP") + "; " + grants + " grants, "
                                + rejections + " rejected, " + lapses + " lapsed");
        if (originalTree != null) {
            figures.row(
                    "Final tree",
                    tree
                            + (tree.equals(originalTree)
                                    ? " equals the original's"
                                    : " DIFFERS from the original's " + originalTree));
        }
        return "\n" + table + "\n\n" + figures + "\n\nLook around with: coord -C "
                + ShellWords.quote(repository.toString()) + " events";
    }

    private static Stream<Event> ofKind(List<Event> log, String kind) {
        return log.stream().filter(event -> event.kind().equals(kind));
    }
}
