package dev.coord.bench.heartbeat;

import dev.coord.bench.measure.Effort;
import dev.coord.bench.measure.Figure;
import dev.coord.bench.measure.Series;
import dev.coord.bench.measure.Target;
import dev.coord.cli.serve.FleetServer;
import dev.coord.git.disk.Disk;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Stores;
import dev.coord.servers.Server;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Measures the 99th percentile of a heartbeat over HTTP, from 100 streams with a thread and a connection each, beside that
 * of one bare commit of the same size through the store's SPI. Clients and server share one JVM.
 *
 * <p>Usage: {@code bin/bench HeartbeatBenchmark [quick] [postgres]}.
 */
public final class HeartbeatBenchmark {
    private static final int STREAMS = 100;
    private static final Duration PERIOD = Duration.ofMillis(250);
    private static final Duration APART = PERIOD.dividedBy(STREAMS);
    private static final String TEXT = "x".repeat(300);

    private enum Load {
        SPREAD,
        AT_ONCE,
        PACED_COMMITS,
        UNPACED_COMMITS
    }

    private HeartbeatBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        Effort effort = List.of(arguments).contains("quick") ? Effort.QUICK : Effort.FULL;
        Path directory = Files.createTempDirectory("coord-bench");
        try (Server database = List.of(arguments).contains("postgres") ? Server.postgres() : null) {
            Store store =
                    Stores.open(database == null ? "file:store" : database.url(), Stores.DEFAULT_NAMESPACE, directory);
            System.out.println(Figure.table(run(effort, store, directory)));
        } finally {
            Disk.delete(directory);
        }
    }

    static List<Figure> run(Effort effort, Store store, Path directory) throws Exception {
        List<Reporter> streams = new ArrayList<>();
        try (GitCoord coord = GitCoord.builder(directory).store(store).open();
                FleetServer server = FleetServer.builder(coord).start()) {
            for (int i = 0; i < STREAMS; i++) {
                streams.add(new Reporter(server.url(), "stream-" + i));
            }
            List<Callable<?>> committer =
                    List.of(() -> (CommitResult.Applied) store.commit(List.of(Commit.before(Instant.MAX)
                                    .put(new Key("bench"), TEXT)
                                    .event(TEXT)
                                    .build()))
                            .get(0));
            // A server that has run for a while has compiled its code, which the paced warm-up alone would not do.
            p99(streams, Duration.ZERO, Duration.ZERO, effort.warmUp());
            Map<Load, List<Double>> rounds = effort.inTurns(List.of(Load.values()), load -> length -> switch (load) {
                case SPREAD -> p99(streams, PERIOD, APART, length);
                case AT_ONCE -> p99(streams, PERIOD, Duration.ZERO, length);
                case PACED_COMMITS -> p99(committer, APART, Duration.ZERO, length);
                case UNPACED_COMMITS -> p99(committer, Duration.ZERO, Duration.ZERO, length);
            });
            Function<Load, Series> series = load -> new Series(
                    load == Load.SPREAD || load == Load.AT_ONCE ? "heartbeat" : "commit",
                    Objects.requireNonNull(rounds.get(load)));
            return List.of(
                    new Figure(
                            "400 a second on each side",
                            "p99 ms",
                            series.apply(Load.SPREAD),
                            series.apply(Load.PACED_COMMITS),
                            Target.atMost(5)),
                    new Figure(
                            "the same, against commits back to back",
                            "p99 ms",
                            series.apply(Load.SPREAD),
                            series.apply(Load.UNPACED_COMMITS),
                            null),
                    new Figure(
                            "all 100 streams in the same instant",
                            "p99 ms",
                            series.apply(Load.AT_ONCE),
                            series.apply(Load.PACED_COMMITS),
                            null));
        } finally {
            for (Reporter stream : streams) {
                stream.close();
            }
        }
    }

    /** Has each caller make a call in every period, on its own thread, and returns the 99th percentile in milliseconds. */
    private static double p99(List<? extends Callable<?>> callers, Duration period, Duration apart, Duration length)
            throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(callers.size());
        try {
            long start = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(100);
            List<Future<List<Long>>> each = IntStream.range(0, callers.size())
                    .mapToObj(i ->
                            threads.submit(() -> time(callers.get(i), start + i * apart.toNanos(), period, length)))
                    .toList();
            List<Long> nanos = new ArrayList<>();
            for (Future<List<Long>> one : each) {
                nanos.addAll(one.get());
            }
            Collections.sort(nanos);
            return nanos.get((nanos.size() - 1) * 99 / 100) / 1e6;
        } finally {
            threads.shutdownNow();
        }
    }

    private static List<Long> time(Callable<?> call, long first, Duration period, Duration length) throws Exception {
        List<Long> nanos = new ArrayList<>();
        for (long due = first;
                nanos.isEmpty() || Math.max(due, System.nanoTime()) - first < length.toNanos();
                due += period.toNanos()) {
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            long sent = System.nanoTime();
            call.call();
            nanos.add(System.nanoTime() - sent);
        }
        return nanos;
    }
}
