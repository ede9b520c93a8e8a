package dev.coord.bench.locks;

import static dev.coord.bench.locks.Contender.COORD;
import static dev.coord.bench.locks.Contender.COORD_FILES;
import static dev.coord.bench.locks.Contender.CURATOR;
import static dev.coord.bench.locks.Contender.SHEDLOCK;
import static dev.coord.bench.locks.Contender.SPRING;
import static dev.coord.bench.measure.Target.atLeast;
import static dev.coord.bench.measure.Target.atMost;
import static java.util.Objects.requireNonNull;

import dev.coord.bench.measure.Effort;
import dev.coord.bench.measure.Figure;
import dev.coord.bench.measure.Jvm;
import dev.coord.bench.measure.Series;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The workloads on locks. A cycle is one acquire and one release. */
public final class LockWorkloads {
    public static final String CYCLES = "cycles/s";
    private static final int THREADS = 16;
    private static final int PROCESSES = 4;

    private final Effort effort;
    private final Clients clients;
    private final List<Figure> figures = new ArrayList<>();

    private LockWorkloads(Effort effort, Clients clients) {
        this.effort = effort;
        this.clients = clients;
    }

    public static List<Figure> run(Effort effort, Path directory) throws Exception {
        try (Backends backends = new Backends(directory);
                Clients clients = new Clients(backends.addresses, THREADS)) {
            LockWorkloads workloads = new LockWorkloads(effort, clients);
            workloads.manyKeys();
            workloads.oneThread(directory);
            workloads.oneKey();
            workloads.processes(backends.addresses);
            return workloads.figures;
        }
    }

    static List<String> keys(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + "-" + i).toList();
    }

    private void manyKeys() throws Exception {
        Function<Contender, Series> rate =
                series(load(List.of(Contender.values()), keys("key", THREADS), Duration.ZERO), Load::cyclesPerSecond);
        String workload = "16 threads on 16 keys";
        figures.add(new Figure(workload, CYCLES, rate.apply(COORD), rate.apply(SHEDLOCK), atLeast(2)));
        figures.add(new Figure(workload, CYCLES, rate.apply(COORD), rate.apply(SPRING), atLeast(2)));
        figures.add(new Figure(workload, CYCLES, rate.apply(COORD), rate.apply(CURATOR), atLeast(3)));
        figures.add(new Figure(workload, CYCLES, rate.apply(COORD_FILES), rate.apply(SHEDLOCK), atLeast(6)));
    }

    private void oneThread(Path directory) throws Exception {
        List<String> key = keys("key", 1);
        Function<Contender, Series> rate =
                series(load(List.of(COORD, COORD_FILES, SHEDLOCK), key, Duration.ZERO), Load::cyclesPerSecond);
        figures.add(new Figure("1 thread", CYCLES, rate.apply(COORD), rate.apply(SHEDLOCK), atLeast(0.9)));
        figures.add(new Figure("1 thread", CYCLES, rate.apply(COORD_FILES), rate.apply(SHEDLOCK), atLeast(2)));
        int size = 4 << 20;
        try (FileChannel bare =
                FileChannel.open(Files.write(directory.resolve("bare"), new byte[size]), StandardOpenOption.WRITE)) {
            bare.force(true);
            AtomicLong offset = new AtomicLong();
            Effort.Side<Double> flush = Effort.millisOf(() -> {
                int written = bare.write(ByteBuffer.allocate(1024), offset.getAndAdd(1024) % size);
                bare.force(false);
                return written;
            });
            figures.add(Figure.of(
                    "1 thread",
                    "flushes/s",
                    effort.pair(
                            COORD_FILES.label,
                            length -> 2
                                    * Load.run(clients.of(COORD_FILES), key, Duration.ZERO, length)
                                            .cyclesPerSecond(),
                            "the bare disk",
                            length -> 1000 / flush.measure(length)),
                    null));
        }
    }

    private void oneKey() throws Exception {
        Map<Contender, List<Load>> loads = load(
                List.of(COORD, SHEDLOCK, SPRING, CURATOR), Collections.nCopies(THREADS, "one"), Duration.ofMillis(1));
        String workload = "16 threads on one key";
        Function<Contender, Series> wait = series(loads, Load::p99WaitMillis);
        Function<Contender, Series> handOff = series(loads, Load::handOffMillis);
        figures.add(new Figure(workload, "p99 wait, ms", wait.apply(COORD), wait.apply(SHEDLOCK), atMost(0.5)));
        figures.add(new Figure(workload, "p99 wait, ms", wait.apply(COORD), wait.apply(SPRING), atMost(0.5)));
        figures.add(new Figure(workload, "hand-off, ms", handOff.apply(COORD), handOff.apply(CURATOR), atMost(1)));
        figures.add(new Figure(workload, "hand-off, ms", handOff.apply(COORD), handOff.apply(SPRING), null));
        for (Contender contender : List.of(COORD, SHEDLOCK, SPRING, CURATOR)) {
            figures.add(new Figure(
                    workload,
                    "grants to a thread",
                    new Series(
                            contender.label + "'s fewest",
                            series(loads, Load::fewestGrants).apply(contender).rounds()),
                    new Series(
                            "most",
                            series(loads, Load::mostGrants).apply(contender).rounds()),
                    contender == COORD ? atLeast(0.9) : null));
        }
    }

    private void processes(Backends.Addresses at) throws Exception {
        List<Jvm> workers = new ArrayList<>();
        try {
            for (String name : keys("process", PROCESSES)) {
                workers.add(new Jvm(
                        List.of(),
                        LockWorker.class,
                        name,
                        at.postgres(),
                        at.zooKeeper(),
                        at.directory().toString()));
            }
            Function<Contender, Series> rate = series(
                    effort.forJvms(PROCESSES)
                            .<Contender, Double>inTurns(List.of(COORD, COORD_FILES, SHEDLOCK), contender -> length -> {
                                for (Jvm worker : workers) {
                                    worker.ask(contender + " " + length);
                                }
                                double sum = 0;
                                for (Jvm worker : workers) {
                                    sum += worker.answer();
                                }
                                return sum;
                            }),
                    Double::doubleValue);
            String workload = "4 processes of 4 threads";
            figures.add(new Figure(workload, CYCLES, rate.apply(COORD), rate.apply(SHEDLOCK), atLeast(1)));
            figures.add(new Figure(workload, CYCLES, rate.apply(COORD_FILES), rate.apply(SHEDLOCK), atLeast(2.5)));
        } finally {
            for (Jvm worker : workers) {
                worker.close();
            }
        }
    }

    private Map<Contender, List<Load>> load(List<Contender> contenders, List<String> keys, Duration hold)
            throws Exception {
        return effort.inTurns(contenders, contender -> length -> Load.run(clients.of(contender), keys, hold, length));
    }

    private static <T> Function<Contender, Series> series(Map<Contender, List<T>> rounds, ToDoubleFunction<T> figure) {
        return contender -> new Series(
                contender.label,
                requireNonNull(rounds.get(contender)).stream()
                        .map(figure::applyAsDouble)
                        .toList());
    }
}
