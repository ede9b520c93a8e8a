package dev.coord.bench.queue;

import static java.util.Objects.requireNonNull;

import dev.coord.CommitId;
import dev.coord.Durations;
import dev.coord.Limits;
import dev.coord.core.engine.Engine;
import dev.coord.core.queue.Queues;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import dev.coord.git.check.SlotRunner;
import dev.coord.git.disk.Disk;
import dev.coord.git.queue.GitQueueRepository;
import dev.coord.queue.Check;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerOptions;
import dev.coord.queue.MergerReport;
import dev.coord.queue.QueueSettings;
import dev.coord.queue.Verdict;
import dev.coord.store.file.FileStore;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Drains a full queue on real Git with a check of fixed length, and compares each setting with batches of one on one
 * slot. Up to five settings run side by side, each on its own copy of the repository, since the check only sleeps.
 *
 * <p>Usage: {@code bin/bench QueueBenchmark [CHECK_LENGTH [ENTRIES [SEED]]]}
 */
public final class QueueBenchmark {
    private static final int ADAPTIVE = QueueSettings.DEFAULT.maxBatch();

    private record Setting(int percentBad, int slots, int maxBatch) {
        Setting baseline() {
            return new Setting(percentBad, 1, 1);
        }
    }

    private record Result(double seconds, int checkRuns) {}

    /** Each lane takes about as long as the others, and the settings that merge the most run when the least else does. */
    private static final List<List<Setting>> LANES = List.of(
            List.of(new Setting(30, 1, 1)),
            List.of(new Setting(30, 1, ADAPTIVE)),
            List.of(new Setting(10, 1, 1), new Setting(10, 4, ADAPTIVE)),
            List.of(new Setting(2, 1, 1), new Setting(2, 1, ADAPTIVE), new Setting(2, 4, ADAPTIVE)),
            List.of(new Setting(10, 1, ADAPTIVE)));

    private static final List<Setting> SETTINGS = LANES.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingInt(Setting::percentBad)
                    .thenComparingInt(Setting::slots)
                    .thenComparingInt(Setting::maxBatch))
            .toList();

    private final Duration checkLength;
    private final int entries;
    private final long seed;
    private final Path root;

    private QueueBenchmark(Duration checkLength, int entries, long seed, Path root) {
        this.checkLength = checkLength;
        this.entries = entries;
        this.seed = seed;
        this.root = root;
    }

    public static void main(String[] arguments) throws Exception {
        Path root = Files.createTempDirectory("coord-queue-bench");
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            new QueueBenchmark(
                            Durations.parse(arguments.length > 0 ? arguments[0] : "1s"),
                            arguments.length > 1 ? Integer.parseInt(arguments[1]) : 200,
                            arguments.length > 2 ? Long.parseLong(arguments[2]) : 1,
                            root)
                    .run(threads);
        } finally {
            threads.shutdownNow();
            Disk.delete(root);
        }
    }

    private void run(ExecutorService threads) throws Exception {
        sideBySide(threads, SETTINGS.stream().map(Setting::baseline).distinct().toList(), this::fill);
        Map<Setting, Result> results = new ConcurrentHashMap<>();
        sideBySide(threads, LANES, lane -> lane.forEach(setting -> results.put(setting, drain(setting))));

        System.out.printf(
                Locale.ROOT, "%d entries, a check of %s, seed %d%n", entries, Durations.format(checkLength), seed);
        System.out.println("bad  slots  batches   seconds  checks/change  speed-up");
        for (Setting setting : SETTINGS) {
            Result result = requireNonNull(results.get(setting));
            Result baseline = requireNonNull(results.get(setting.baseline()));
            System.out.printf(
                    Locale.ROOT,
                    "%2d%%  %5d  %-8s  %7.1f  %13.3f  %7.2fx%n",
                    setting.percentBad(),
                    setting.slots(),
                    setting.maxBatch() == 1 ? "of one" : "adaptive",
                    result.seconds(),
                    (double) result.checkRuns() / entries,
                    baseline.seconds() / result.seconds());
        }
    }

    private static <T> void sideBySide(ExecutorService threads, List<T> items, Consumer<T> action) throws Exception {
        List<Future<?>> running = new ArrayList<>();
        items.forEach(item -> running.add(threads.submit(() -> action.accept(item))));
        for (Future<?> each : running) {
            each.get();
        }
    }

    /** Submits the entries once, and copies the repository with its store for each setting with that share of bad ones. */
    private void fill(Setting baseline) {
        ScratchRepository repository = ScratchRepository.create(directory(baseline));
        CommitId start = repository.commit("README", "A benchmark.\n");
        List<Integer> shuffled =
                new ArrayList<>(IntStream.range(0, entries).boxed().toList());
        Collections.shuffle(shuffled, new Random(seed));
        List<Integer> bad = shuffled.subList(0, badEntries(baseline));
        StringBuilder branches = new StringBuilder();
        for (int i = 0; i < entries; i++) {
            branches.append(String.join(
                    "\n",
                    "commit refs/heads/change-" + i,
                    "committer Agent <agent@localhost> 1700000000 +0000",
                    "data 7\nChange",
                    "from " + start,
                    "M 644 inline " + (bad.contains(i) ? "bad/" : "good/") + i,
                    "data 5\ntext\n\n"));
        }
        Git.in(repository.path()).feed(branches.toString(), "fast-import", "--quiet");
        try (Engine engine = engine(baseline)) {
            MergeQueue queue = queue(baseline, engine);
            IntStream.range(0, entries).forEach(i -> queue.submit("change-" + i).orElseThrow());
        }
        for (Setting setting : SETTINGS) {
            if (setting.baseline().equals(baseline) && !setting.equals(baseline)) {
                Disk.io(() -> copy(repository.path(), directory(setting)));
            }
        }
    }

    private Result drain(Setting setting) {
        Check check = candidate -> {
            Thread.sleep(checkLength.toMillis());
            return Files.exists(candidate.directory().resolve("bad"))
                    ? Verdict.failed("A bad change.")
                    : Verdict.passed();
        };
        MergerOptions options = MergerOptions.DEFAULT
                .withChecks(check)
                .overriding(settings -> settings.slots(setting.slots()).maxBatch(setting.maxBatch()));
        long start = System.nanoTime();
        try (Engine engine = engine(setting);
                Merger merger = queue(setting, engine).startMerger(options)) {
            MergerReport report = merger.awaitIdle(Limits.LONGEST).orElseThrow();
            double seconds = (System.nanoTime() - start) / 1e9;
            Path checkout = directory(setting);
            int good = entries - badEntries(setting);
            if (report.landed() != good
                    || report.rejected() != badEntries(setting)
                    || Disk.list(checkout.resolve("good")).size() != good
                    || Files.exists(checkout.resolve("bad"))) {
                throw new IllegalStateException(setting + " did not land exactly the good changes: " + report);
            }
            return new Result(seconds, report.checkRuns());
        }
    }

    private int badEntries(Setting setting) {
        return entries * setting.percentBad() / 100;
    }

    private Path directory(Setting setting) {
        return root.resolve(setting.percentBad() + "-" + setting.slots() + "-" + setting.maxBatch());
    }

    private Engine engine(Setting setting) {
        return new Engine(FileStore.open(directory(setting).resolve(".git/coord")));
    }

    private MergeQueue queue(Setting setting, Engine engine) {
        return new Queues(
                        new GitQueueRepository(GitRepository.discover(directory(setting)), null),
                        new SlotRunner(GitRepository.discover(directory(setting)), root.resolve("cache")),
                        () -> "main",
                        text -> QueueSettings.DEFAULT)
                .open(engine.session("bench"));
    }

    private static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        return to;
    }
}
