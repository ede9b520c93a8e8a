package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.coord.cli.docs.Page;
import dev.coord.git.disk.Disk;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each limit is where {@code docs/limits.md} says: input at it is taken, and one more is refused with the figure. */
class LimitsTest {
    private static final String PAGE = Page.read(Page.ROOT.resolve("docs/limits.md"));

    @TempDir
    Path dir;

    static Stream<Arguments> words() {
        return Stream.of(
                command("a name | 255 bytes", 255, n -> "task add " + "\u00e9".repeat(n / 2) + "x".repeat(n % 2)),
                command("a name | 255 bytes", 255, n -> "mutex acquire " + "x".repeat(n)),
                command("a line | 4 KiB", 4096, n -> "task add t --title " + "x".repeat(n)),
                command("a line | 4 KiB", 4096, n -> "flag set key " + "x".repeat(n)),
                command("a text | 128 KiB", 131_072, n -> "task add t --body " + "\1".repeat(n)),
                command("a text | 128 KiB", 131_072, n -> "message send you " + "\1".repeat(n)),
                command("its tags | 1,000", 1000, n -> "task add t" + each(n, " --tag t%d")),
                command("a duration | 3,650 days", 3650, n -> "mutex acquire m --ttl " + n + "d"),
                command("a pattern | 1 KiB", 1024, n -> "claim declare " + "x".repeat(n)),
                command(
                        "expand to | 1,024 paths",
                        1024,
                        n -> "claim declare " + (n == 1024 ? "" : "{x,") + "{a,b}".repeat(10) + (n == 1024 ? "" : "}")),
                command("a claim | 1,024 patterns", 1024, n -> "claim declare" + each(n, " src/%d/**")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("words")
    void onTheCommandLine(String row, int limit, IntFunction<String> command) {
        holds(row, limit, n -> cli().run(command.apply(n).split(" ")));
    }

    static Stream<Arguments> workflows() {
        String stop = "steps: {end: {stop: failed}}\n";
        return Stream.of(
                command("a workflow | 128 KiB", 131_072, n -> stop + "#".repeat(n - stop.length())),
                command(
                        "members of groups | 256",
                        256,
                        n -> "steps:\n"
                                + IntStream.range(1, n)
                                        .mapToObj(i -> "  s" + i + ": {run: x, next: s" + (i + 1) + "}\n")
                                        .collect(Collectors.joining())
                                + "  s" + n + ": {stop: failed}"),
                command("`produces` | 64", 64, n -> stop + "inputs:\n" + each(n, "  f%d: int\n")),
                command(
                        "branches of a step | 32",
                        32,
                        n -> "steps: {a: {run: x, next: [" + "{if: true, to: b},".repeat(n - 1)
                                + "b]}, b: {stop: failed}}"),
                command(
                        "`limit` | 100, 1,000, 64",
                        100,
                        n -> "steps: {a: {run: x, retry: {attempts: " + n + "}, next: b}, b: {stop: failed}}"),
                command(
                        "an expression | 4,096",
                        4096,
                        n -> "steps: {a: {stop: failed, with: {x: \"'" + "x".repeat(n - 2) + "'\"}}}"),
                command(
                        "nesting in YAML or JSON | 64",
                        64,
                        n -> stop + "description: " + "[".repeat(n - 1) + "]".repeat(n - 1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("workflows")
    void inAWorkflow(String row, int limit, IntFunction<String> text) {
        holds(row, limit, n -> cli().run("workflow", "validate", write("flow.yaml", text.apply(n))));
    }

    @Test
    void inTheSettings() {
        ScratchRepository.create(dir);
        IntFunction<Cli.Result> size = n -> {
            write("coord.yaml", "#".repeat(n));
            return cli().run("task", "list");
        };
        holds("`coord.yaml` | 1 MiB", 1 << 20, size);
    }

    @Test
    void aTaskFileIsRefusedByItsSizeOrDepthBeforeItIsRead() throws IOException {
        try (RandomAccessFile sparse =
                new RandomAccessFile(dir.resolve("large.yaml").toFile(), "rw")) {
            sparse.setLength((64 << 20) + 1);
        }

        assertThat(PAGE).contains("a task file | 64 MiB");
        assertRefused(cli().run("task", "import", "large.yaml"), 64 << 20);
        assertRefused(cli().run("task", "import", write("deep.json", "[".repeat(1_000_000))), 64);
        assertRefused(cli().run("task", "import", write("deep.yaml", "[".repeat(1_000_000))), 64);
    }

    private static void holds(String row, int limit, IntFunction<Cli.Result> attempt) {
        assertThat(PAGE).contains(row);
        assertRefused(attempt.apply(limit + 1), limit);
        assertThat(attempt.apply(limit)).returns("", Cli.Result::err).returns(0, Cli.Result::status);
    }

    private static void assertRefused(Cli.Result result, int limit) {
        assertThat(result.status()).as(result.err()).isEqualTo(2);
        assertThat(result.err()).containsPattern("\\b" + limit + "(?!\\d)").hasSizeLessThan(1000);
    }

    private static Arguments command(String row, int limit, IntFunction<String> ofSize) {
        return arguments(row, limit, ofSize);
    }

    private static String each(int count, String item) {
        return IntStream.range(0, count)
                .mapToObj(i -> item.replace("%d", "" + i))
                .collect(Collectors.joining());
    }

    private Cli cli() {
        return Cli.in(dir).with("COORD_STORE", "file:store");
    }

    private String write(String name, String text) {
        return Disk.io(() -> Files.writeString(dir.resolve(name), text)).toString();
    }
}
