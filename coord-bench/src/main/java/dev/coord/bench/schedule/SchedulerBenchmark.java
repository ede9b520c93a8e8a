package dev.coord.bench.schedule;

import dev.coord.event.EventKinds;
import dev.coord.event.EventQuery;
import dev.coord.queue.Merger;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Settings;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works through one backlog twice in real repositories: in plain priority order, and with the scheduler avoiding live
 * claims. Each task rewrites the one line of the files that it touches, so two tasks that overlap in time and in a file
 * always conflict. One task in ten also touches a file that it did not declare, which no scheduler can foresee.
 */
public final class SchedulerBenchmark {
    private static final int AGENTS = 8;
    private static final int FILES = 40;
    private static final Duration THINKING = Duration.ofMillis(300);
    private static final Duration AMPLE = Duration.ofMinutes(10);

    private record Result(long conflicts, Duration took) {}

    private SchedulerBenchmark() {}

    /** Takes the number of tasks (100 by default) and of backlogs (3), each from a seed of its own. */
    public static void main(String[] arguments) throws Exception {
        int tasks = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100;
        int backlogs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
        TextTable table = new TextTable().row("SEED", "PLAIN CONFLICTS", "TIME", "SCHEDULED CONFLICTS", "TIME");
        long plainTotal = 0;
        long scheduledTotal = 0;
        for (int seed = 1; seed <= backlogs; seed++) {
            List<TaskSpec> backlog = backlog(tasks, new Random(seed));
            Result plain = run(backlog, false);
            Result scheduled = run(backlog, true);
            table.row(seed, plain.conflicts, plain.took, scheduled.conflicts, scheduled.took);
            plainTotal += plain.conflicts;
            scheduledTotal += scheduled.conflicts;
        }
        System.out.printf(
                Locale.ROOT,
                "%s%n%d conflicts in priority order, %d with the scheduler: %.1f times fewer%n",
                table,
                plainTotal,
                scheduledTotal,
                (double) plainTotal / scheduledTotal);
    }

    private static List<TaskSpec> backlog(int count, Random random) {
        // Squaring favours the low numbers, as real backlogs favour a few busy files.
        Supplier<String> file = () -> "file-" + Math.round((FILES - 1) * Math.pow(random.nextDouble(), 2));
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    List<String> declared =
                            Stream.generate(file).limit(1 + random.nextInt(2)).toList();
                    List<String> touched = random.nextInt(10) > 0
                            ? declared
                            : Stream.concat(declared.stream(), Stream.of(file.get()))
                                    .toList();
                    return TaskSpec.of("task-" + i)
                            .withPriority(random.nextInt(3))
                            .withClaims(declared.toArray(String[]::new))
                            .withBody(String.join("\n", touched));
                })
                .toList();
    }

    private static Result run(List<TaskSpec> backlog, boolean avoidOverlaps) throws Exception {
        Path directory = Files.createTempDirectory("coord-bench");
        ScratchRepository repository = ScratchRepository.create(directory);
        IntStream.range(0, FILES).forEach(i -> repository.write("file-" + i, "untouched\n"));
        repository.commitAll("Add the files");
        ExecutorService threads = Executors.newCachedThreadPool();
        try (GitCoord coord = GitCoord.builder(directory)
                        .settings(Settings.DEFAULT.withTasks(tasks -> tasks.withAvoidOverlaps(avoidOverlaps)))
                        .open();
                Merger merger = coord.queue().startMerger(candidate -> Verdict.passed())) {
            GitAgent planner = coord.agent("planner");
            planner.tasks().addAll(backlog);
            long start = System.nanoTime();
            List<Callable<Integer>> agents = IntStream.range(0, AGENTS)
                    .<Callable<Integer>>mapToObj(i -> () -> work(coord.agent("agent-" + i)))
                    .toList();
            int landed = 0;
            for (Future<Integer> agent : threads.invokeAll(agents)) {
                landed += agent.get();
            }
            if (landed != backlog.size()) {
                throw new IllegalStateException("Only " + landed + " tasks landed");
            }
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            return new Result(
                    planner.events().stream(EventQuery.all().kinds(EventKinds.ENTRY_REJECTED))
                            .filter(event -> event.text("reason").equals(Optional.of("conflict")))
                            .count(),
                    took);
        } finally {
            threads.shutdown();
            new ProcessBuilder("rm", "-rf", directory.toString()).start().waitFor();
        }
    }

    private static int work(GitAgent agent) throws Exception {
        int landed = 0;
        while (!agent.tasks().unfinished().isEmpty()) {
            Optional<Work> started = agent.startNext(Duration.ofSeconds(1)).toOptional();
            if (started.isPresent()) {
                try (Work work = started.get()) {
                    while (!edit(work).await(AMPLE).hasLanded()) {
                        work.sync();
                    }
                }
                landed++;
            }
        }
        return landed;
    }

    private static Submission edit(Work work) throws Exception {
        Thread.sleep(THINKING.toMillis());
        for (String file : work.task().body().lines().toList()) {
            Files.writeString(work.worktree().resolve(file), work.task().id() + "\n");
        }
        return work.commitAndSubmit("Edit");
    }
}
