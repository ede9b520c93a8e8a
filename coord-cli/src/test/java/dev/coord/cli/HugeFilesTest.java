package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that is too large for a limit, or for the heap, is refused with that figure. */
@Tag("slow")
class HugeFilesTest {
    @TempDir
    Path dir;

    @BeforeEach
    void createRepository() {
        ScratchRepository.create(dir);
    }

    @ParameterizedTest
    @CsvSource({
        "tasks.jsonl, task import tasks.jsonl, 67108864 bytes",
        "tasks.yaml, task import tasks.yaml, 67108864 bytes",
        "unused, task import /dev/zero, in Java's heap of",
        "export, store import export, in Java's heap of",
        "coord.yaml, task list, 1048576 bytes",
        "body, task add t --body @body, 131072 bytes",
        "flow.yaml, workflow run flow.yaml, 131072 bytes"
    })
    void threeHundredMegabytesInASmallHeap(String name, String command, String limit) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(dir.resolve(name).toFile(), "rw")) {
            file.setLength(300L << 20);
        }

        assertRefused(128, command, limit);
    }

    @Test
    void tasksWithinTheLimitThatDoNotFitTheHeap() throws IOException {
        write("tasks.jsonl", "", 400_000, n -> "{\"id\": \"t" + n + "\", \"title\": \"A task\"}");

        assertRefused(32, "task import tasks.jsonl", "Java's heap of");
        assertThat(Cli.in(dir).ok("task", "list").path("tasks")).isEmpty();
    }

    @Test
    void anExportWhoseRecordsDoNotFitTheHeap() throws IOException {
        write(
                "export",
                "{\"coordExport\":1,\"revision\":1,\"time\":\"2020-01-01T00:00:00Z\",\"trimmedThrough\":0,"
                        + "\"lastSeq\":0,\"records\":500}\n",
                500,
                n -> "{\"key\":\"k" + n + "\",\"value\":\"" + "v".repeat(100_000)
                        + "\",\"createdRevision\":1,\"version\":1}");

        assertRefused(32, "store import export", "Java's heap of");
        assertThat(Cli.in(dir).ok("store", "verify").path("records").asInt(-1)).isZero();
    }

    private void write(String name, String start, int lines, IntFunction<String> line) throws IOException {
        try (Writer file = Files.newBufferedWriter(dir.resolve(name))) {
            file.write(start);
            for (int n = 0; n < lines; n++) {
                file.append(line.apply(n)).append('\n');
            }
        }
    }

    private void assertRefused(int heapMiB, String command, String limit) {
        Cli.Result result =
                Cli.in(dir).with("JAVA_TOOL_OPTIONS", "-Xmx" + heapMiB + "m").spawn(command.split(" "));

        assertThat(result.err()).contains(limit).doesNotContain("OutOfMemoryError");
        assertThat(result.status()).isEqualTo(2);
    }
}
