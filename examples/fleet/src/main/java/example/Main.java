package example;

import dev.coord.fleet.Fleet;
import dev.coord.fleet.FleetReport;
import dev.coord.queue.Check;
import dev.coord.runtime.GitCoord;
import dev.coord.task.Task;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.task.Tasks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Four agents and a merger write a manual in a scratch repository. */
public class Main {
    private static final Duration WAIT = Duration.ofMinutes(5);

    public static void main(String[] args) throws Exception {
        try (GitCoord coord = GitCoord.open(scratchRepository());
                Fleet fleet = coord.fleet()
                        .checks(Check.command("git", "diff", "--check", "HEAD^"))
                        .pool("writer", 4, new ManualWriter())
                        .start()) {
            Tasks tasks = coord.agent("planner").tasks();
            tasks.add(TaskSpec.of("manual").withData(new ManualWriter.Outline(List.of("install", "usage", "licence"))));

            FleetReport report = fleet.awaitIdle(WAIT);
            System.out.println(report);
            for (Task task : report.unfinished()) {
                if (task.state() == TaskState.ASKING) {
                    tasks.answer(task.id(), "MIT").orElseThrow();
                }
            }

            report = fleet.awaitIdle(WAIT);
            System.out.println(report);
            if (!report.unfinished().isEmpty()) {
                throw new IllegalStateException("The manual did not land.");
            }
        }
    }

    private static Path scratchRepository() throws Exception {
        Path repo = Files.createTempDirectory(Path.of("target"), "repo");
        git(repo, "init -q -b main");
        git(repo, "-c user.name=example -c user.email=example@coord.invalid commit -q --allow-empty -m Start");
        return repo;
    }

    private static void git(Path repo, String arguments) throws Exception {
        new ProcessBuilder(("git " + arguments).split(" "))
                .directory(repo.toFile())
                .inheritIO()
                .start()
                .waitFor();
    }
}
