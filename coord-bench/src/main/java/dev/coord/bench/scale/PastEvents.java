package dev.coord.bench.scale;

import dev.coord.Agent;
import dev.coord.bench.measure.Effort;
import dev.coord.bench.measure.Figure;
import dev.coord.bench.measure.Jvm;
import dev.coord.bench.measure.Target;
import dev.coord.lease.Grant;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.store.file.FileStore;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A file store after 1,000,000 events beside a new one, measured in a process with a heap of 128 MB. */
public final class PastEvents {
    private static final Duration TTL = Duration.ofMinutes(1);
    private static final int WRITERS = 128;

    private PastEvents() {}

    public static List<Figure> run(Effort effort, Path directory) throws Exception {
        fill(directory.resolve("old"), 1_000_000 / effort.divisor());
        fill(directory.resolve("new"), 2);
        List<Figure> figures = new ArrayList<>();
        try (Jvm small = new Jvm(List.of("-Xmx128m"), PastEvents.class, directory.toString())) {
            Function<String, Effort.Side<Double>> side = question -> length -> {
                small.ask(question + " " + length);
                return small.answer();
            };
            for (String step : List.of("open", "cycle", "status")) {
                figures.add(Figure.of(
                        step + ", in a 128 MB heap",
                        "ms",
                        effort.pair(
                                "after 1,000,000 events", side.apply(step + " old"), "new", side.apply(step + " new")),
                        Target.atMost(1.5)));
            }
        }
        return figures;
    }

    /** Runs the small process, which is asked for a step, a store and a time. */
    public static void main(String[] arguments) throws Exception {
        Jvm.serve(words -> () -> {
            Path repository = Path.of(arguments[0], words.get(1));
            Duration length = Duration.parse(words.get(2));
            if (words.get(0).equals("open")) {
                return Effort.millisOf(() -> {
                            try (Store store = FileStore.open(repository.resolve(".git/coord"))) {
                                return store.read(Read.NOTHING);
                            }
                        })
                        .measure(length);
            }
            try (GitCoord coord = GitCoord.open(repository)) {
                GitAgent agent = coord.agent("bench");
                return Effort.millisOf(
                                words.get(0).equals("cycle")
                                        ? () -> cycle(agent, "key")
                                        : () -> agent.overview().status())
                        .measure(length);
            }
        });
    }

    private static void fill(Path directory, int events) throws Exception {
        ScratchRepository.create(directory).commit("README", "A benchmark.\n");
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try (GitCoord coord = GitCoord.open(directory)) {
            AtomicInteger left = new AtomicInteger(events / 2);
            for (Future<String> done : threads.invokeAll(IntStream.range(0, WRITERS)
                    .<Callable<String>>mapToObj(i -> () -> {
                        String name = "agent-" + i;
                        while (left.getAndDecrement() > 0) {
                            cycle(coord.agent(name), name);
                        }
                        return name;
                    })
                    .toList())) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    private static Grant cycle(Agent agent, String key) {
        return agent.mutex(key).tryLock(TTL).orElseThrow().release().orElseThrow();
    }
}
