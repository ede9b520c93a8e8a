package dev.coord.cli.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.coord.Limits;
import dev.coord.cli.program.ThisProgram;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.spi.Platform;
import dev.coord.work.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Takes task after task, and redoes the commit that each names, until its standard input is closed. */
public final class ReplayAgent {
    private ReplayAgent() {}

    /** Works in the current directory under the name that is its one argument. */
    public static void main(String[] arguments) {
        ThisProgram.configureLogging(false);
        Platform.system().start("until-parent-leaves", ReplayAgent::exitWithParent);
        try (GitCoord coord = Replay.open(Path.of(""))) {
            GitAgent agent = coord.agent(arguments[0]);
            while (true) {
                try (Work work = agent.startNext(Limits.LONGEST).orElseThrow()) {
                    redo(work);
                    work.submit().orElseThrow();
                }
            }
        }
    }

    private static void redo(Work work) {
        Git git = Git.in(work.worktree());
        Git apart = git.withEnv(
                "GIT_INDEX_FILE", git.run("rev-parse", "--absolute-git-dir").line() + "/replay-index");
        String entries = ReplayedHistory.changes(git, work.task().body()).stream()
                .map(change -> change.mode() + " " + change.object() + "\t" + change.path() + "\0")
                .collect(Collectors.joining());
        apart.run("read-tree", "HEAD");
        Finished updated = apart.launch("update-index", "-z", "--index-info")
                .input(entries.getBytes(ISO_8859_1))
                .run();
        DemoDirectory.expect(updated.exitedWith(0), "the change to apply: " + updated.errors());
        git.run(
                "reset",
                "--quiet",
                "--hard",
                git.feed(
                                work.task().title() + "\n",
                                "commit-tree",
                                "-p",
                                "HEAD",
                                apart.run("write-tree").line())
                        .line());
    }

    private static void exitWithParent() {
        try {
            System.in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        System.exit(0);
    }
}
