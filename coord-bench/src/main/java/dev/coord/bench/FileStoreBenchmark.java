package dev.coord.bench;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.store.file.FileStore;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures the file store through its SPI: commits as a share of the disk's bare flush rate, and what a long history
 * adds to opening, committing and reading the newest events. Rounds are interleaved, and each figure is a median.
 */
public final class FileStoreBenchmark {
    private static final int ROUNDS = 5;
    private static final long ROUND_NANOS = 400_000_000;
    private static final String TEXT = "x".repeat(200);

    private interface Work {
        void once() throws IOException;
    }

    private FileStoreBenchmark() {}

    /** Runs it in the temporary directory. The argument is the number of past events, 1,000,000 unless given. */
    public static void main(String[] args) throws IOException {
        int events = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        Path root = Files.createTempDirectory("coord-bench");
        try {
            fill(root.resolve("new"), 100);
            fill(root.resolve("old"), events);
            measure(root);
        } finally {
            try (Stream<Path> files = Files.walk(root)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    private static void measure(Path root) throws IOException {
        Path young = root.resolve("new");
        Path old = root.resolve("old");
        compare(
                "open and close, old / new",
                () -> FileStore.open(old).close(),
                () -> FileStore.open(young).close());
        try (Store youngStore = FileStore.open(young);
                Store oldStore = FileStore.open(old);
                FileChannel bare = FileChannel.open(
                        Files.write(root.resolve("bare"), new byte[4 << 20]), StandardOpenOption.WRITE)) {
            bare.force(true);
            AtomicLong offset = new AtomicLong();
            Work flush = () -> {
                bare.write(ByteBuffer.allocate(512), offset.getAndAdd(512) % (4 << 20));
                bare.force(false);
            };
            compare("newest 20 events, old / new", () -> newest(oldStore), () -> newest(youngStore));
            compare("commit, old / new", () -> oldStore.commit(batch(1)), () -> youngStore.commit(batch(1)));
            compare("commit / bare flush", () -> oldStore.commit(batch(1)), flush);
            compare("batch of 16 / bare flush", () -> oldStore.commit(batch(16)), flush);
            compare("read / bare flush", () -> oldStore.read(Read.of(new Key("lease/0"))), flush);
        }
    }

    private static void compare(String what, Work first, Work second) throws IOException {
        double[][] micros = new double[2][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            micros[0][round] = microsOf(first);
            micros[1][round] = microsOf(second);
        }
        Arrays.sort(micros[0]);
        Arrays.sort(micros[1]);
        double a = micros[0][ROUNDS / 2];
        double b = micros[1][ROUNDS / 2];
        System.out.printf(Locale.ROOT, "%-30s %6.3f  (%.1f us / %.1f us)%n", what, a / b, a, b);
    }

    private static double microsOf(Work work) throws IOException {
        long start = System.nanoTime();
        int times = 0;
        for (; System.nanoTime() - start < ROUND_NANOS; times++) {
            work.once();
        }
        return (double) (System.nanoTime() - start) / 1000 / times;
    }

    private static void fill(Path directory, int events) {
        try (Store store = FileStore.open(directory)) {
            for (int done = 0; done < events; done += 100) {
                store.commit(batch(100));
            }
        }
    }

    private static void newest(Store store) {
        store.events(store.read(Read.NOTHING).lastSeq() - 20, 20);
    }

    private static List<Commit> batch(int size) {
        return IntStream.range(0, size)
                .mapToObj(i -> Commit.before(Instant.MAX)
                        .put(new Key("lease/" + i % 16), TEXT)
                        .event(TEXT)
                        .build())
                .toList();
    }
}
