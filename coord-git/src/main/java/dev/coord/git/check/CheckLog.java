package dev.coord.git.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.CommitId;
import dev.coord.git.disk.Disk;
import dev.coord.queue.Verdict;
import dev.coord.spi.repository.CheckResult;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** The whole output of one run, in a file that is removed unless it is {@linkplain #keep kept}. */
final class CheckLog implements AutoCloseable {
    /** The most that one run may write, and the room for all that are kept. The store may be on the same disk. */
    static final long MOST_BYTES = 1L << 30;

    private static final int KEPT_FILES = 500;
    private static final int SEARCHED_BYTES = 4 << 20;

    private final Path directory;
    private final Path file;
    private volatile long stepStart;
    private boolean kept;

    private CheckLog(Path directory, Path file) {
        this.directory = directory;
        this.file = file;
    }

    /** The names sort by age. */
    static CheckLog create(Path directory, CommitId commit) {
        String name = System.currentTimeMillis() + "-" + commit.abbreviated() + "-"
                + UUID.randomUUID().toString().substring(0, 8) + ".log";
        return new CheckLog(
                directory,
                Disk.io(() ->
                        Files.createFile(Files.createDirectories(directory).resolve(name))));
    }

    Path file() {
        return file;
    }

    boolean isTooLong() {
        return file.toFile().length() > MOST_BYTES;
    }

    void begin(String step) {
        append("== " + step + "\n");
        skipToEnd();
    }

    /** Leaves what has been written so far out of later summaries. */
    void skipToEnd() {
        stepStart = file.toFile().length();
    }

    /** Uses a stream, since an interrupt would close a channel. */
    void append(String text) {
        Disk.io(() -> {
            try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
                out.write(text.getBytes(UTF_8));
                return file;
            }
        });
    }

    String summary(String headline) {
        return OutputSummary.of(headline, end(stepStart, SEARCHED_BYTES));
    }

    CheckResult keep(String check, Verdict verdict) {
        if (isTooLong()) {
            Disk.io(() -> Files.writeString(file, "== Only the end is kept.\n" + end(0, SEARCHED_BYTES)));
        }
        append("== " + check + " did not pass: "
                + verdict.summary().lines().findFirst().orElse("") + "\n");
        kept = true;
        List<Path> logs = Disk.list(directory);
        long bytes = logs.stream().mapToLong(log -> log.toFile().length()).sum();
        for (int i = 0; i < logs.size() && (bytes > MOST_BYTES || logs.size() - i > KEPT_FILES); i++) {
            Path old = logs.get(i);
            if (!old.equals(file)) {
                bytes -= old.toFile().length();
                Disk.delete(old);
            }
        }
        return new CheckResult(verdict, check, file.toString(), end(0, CheckResult.TAIL_BYTES));
    }

    private String end(long from, int mostBytes) {
        return Disk.io(() -> {
            try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "rw")) {
                long length = in.length();
                byte[] bytes = new byte[(int) Math.max(0, Math.min(length - from, mostBytes))];
                in.seek(length - bytes.length);
                in.readFully(bytes);
                return new String(bytes, UTF_8);
            }
        });
    }

    @Override
    public void close() {
        if (!kept) {
            Disk.delete(file);
        }
    }
}
