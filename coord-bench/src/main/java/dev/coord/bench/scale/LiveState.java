package dev.coord.bench.scale;

import dev.coord.bench.measure.Effort;
import dev.coord.bench.measure.Figure;
import dev.coord.bench.measure.Target;
import dev.coord.claim.ClaimRequest;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Settings;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Work;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A claim check and a start, among 10,000 live claims or tasks and among 1,000. */
public final class LiveState {
    private LiveState() {}

    public static List<Figure> run(Effort effort, Path directory) throws Exception {
        int few = 1000 / effort.divisor();
        try (GitCoord large = filled(directory.resolve("large"), 10 * few);
                GitCoord small = filled(directory.resolve("small"), few)) {
            Map<String, Function<GitAgent, ?>> steps = new LinkedHashMap<>();
            steps.put(
                    "claim check of a path",
                    agent -> agent.claims().check(ClaimRequest.paths("src/part-0/File1.java")));
            steps.put("claim check of a directory", agent -> agent.claims().check(ClaimRequest.paths("src/part-0/")));
            steps.put("next", agent -> agent.tasks().next().orElseThrow());
            steps.put("start and release", LiveState::startAndRelease);
            List<Figure> figures = new ArrayList<>();
            for (Map.Entry<String, Function<GitAgent, ?>> step : steps.entrySet()) {
                figures.add(Figure.of(
                        step.getKey(),
                        "ms",
                        effort.pair(
                                "among 10,000",
                                        Effort.millisOf(() -> step.getValue().apply(large.agent("bench"))),
                                "among 1,000",
                                        Effort.millisOf(() -> step.getValue().apply(small.agent("bench")))),
                        Target.atMost(3)));
            }
            return figures;
        }
    }

    private static Work startAndRelease(GitAgent agent) {
        try (Work work = agent.startNext(Duration.ZERO).orElseThrow()) {
            return work;
        }
    }

    /** Each directory holds ten claims, and nine tasks in ten wait for another. */
    private static GitCoord filled(Path directory, int count) {
        ScratchRepository.create(directory).commit("README", "A benchmark.\n");
        GitCoord coord = GitCoord.builder(directory)
                .settings(Settings.DEFAULT.withTasks(tasks -> tasks.withMaxAttempts(1000)))
                .open();
        for (int i = 0; i < count; i++) {
            coord.agent("holder-" + i % 100)
                    .claims()
                    .declare(ClaimRequest.paths("src/part-" + i / 10 + "/File" + i + ".java")
                            .ttl(Duration.ofDays(1)))
                    .orElseThrow();
        }
        List<TaskSpec> tasks = IntStream.range(0, count)
                .mapToObj(i -> {
                    TaskSpec task = TaskSpec.of("task-" + i).withPriority(i % 3).withClaims("lib/File" + i + ".java");
                    return i % 10 == 0 ? task : task.withAfter("task-" + (i - 1));
                })
                .toList();
        coord.agent("planner").tasks().addAll(tasks);
        return coord;
    }
}
