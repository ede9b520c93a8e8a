package example;

import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.task.TaskSpec;
import dev.coord.work.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Eight agents and a merger on a scratch repository. */
public class Fleet {
    public static void main(String[] args) throws Exception {
        Path repo = Files.createTempDirectory(Path.of("target"), "repo");
        git(repo, "init -q -b main");
        Files.writeString(repo.resolve("coord.yaml"), "queue: {slots: 2}\n");
        git(repo, "add coord.yaml");
        git(repo, "-c user.name=example -c user.email=example@coord.invalid commit -q -m Start");

        ExecutorService threads = Executors.newCachedThreadPool();
        try (GitCoord coord = GitCoord.open(repo);
                Merger merger = coord.queue().startMerger(Check.command("git", "diff", "--check", "HEAD^"))) {
            coord.agent("planner")
                    .tasks()
                    .addAll(IntStream.range(0, 8)
                            .mapToObj(i -> TaskSpec.of("page-" + i).withBody("Page " + i + "\n"))
                            .toList());
            List<Callable<String>> agents = IntStream.range(0, 8)
                    .<Callable<String>>mapToObj(i -> () -> work(coord.agent("builder-" + i)))
                    .toList();
            for (Future<String> result : threads.invokeAll(agents)) {
                System.out.println(result.get());
            }
        } finally {
            threads.shutdown();
        }
    }

    private static String work(GitAgent agent) throws IOException {
        try (Work work = agent.startNext(Duration.ofMinutes(5)).orElseThrow()) {
            Files.writeString(
                    work.worktree().resolve(work.task().id() + ".md"),
                    work.task().body());
            if (!work.commitAndSubmit("Add a page").await(Duration.ofMinutes(5)).hasLanded()) {
                throw new IllegalStateException(work.task().id() + " did not land");
            }
            return agent.name() + " landed " + work.task().id();
        }
    }

    private static void git(Path repo, String arguments) throws Exception {
        new ProcessBuilder(("git " + arguments).split(" "))
                .directory(repo.toFile())
                .inheritIO()
                .start()
                .waitFor();
    }
}
