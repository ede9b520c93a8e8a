package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class WatchCommandsTest {
    @TempDir
    Path dir;

    private Cli cli(String settings) {
        return Cli.in(
                ScratchRepository.create(dir).write("coord.yaml", settings).path());
    }

    @Test
    void flagsAreSetByCompareAndSwap() {
        Cli cli = cli("");
        cli.fails(2, "not-found", "flag", "get", "freeze");
        assertThat(cli.ok("flag", "set", "freeze", "on", "--if-version", "0")
                        .path("version")
                        .asLong())
                .isOne();
        assertThat(cli.fails(3, "version-conflict", "flag", "set", "freeze", "off", "--if-version", "0")
                        .path("value")
                        .asText())
                .isEqualTo("on");
        cli.ok("flag", "set", "freeze", "off", "--if-version", "1");
        assertThat(cli.ok("flag", "get", "freeze").toString())
                .contains("\"key\":\"freeze\",\"value\":\"off\",\"version\":2");
    }

    @Test
    void watchdogFromCronPagesOnceAndStatusShowsIt() {
        Cli cli = cli("""
                watchdog: {reprobe_backoff: 1ms}
                alerts:
                  log: {command: [sh, -c, "cat >> pages"], kinds: [page]}
                """);
        Stream.of("a", "b").forEach(stream -> cli.ok("expect", stream, "--max-silence", "1ms", "--host", "one"));
        assertThat(cli.run("status").out()).contains("coord watchdog");
        while (cli.as("cron").ok("watchdog", "--once").path("incidents").isEmpty()) {
            assertThat(dir.resolve("pages")).doesNotExist();
        }
        cli.as("cron").ok("watchdog", "--once");

        assertThat(dir.resolve("pages")).content().hasLineCount(1).contains("2 streams on one went silent");
        assertThat(cli.ok("status").at("/lastSweep/agent").asText()).isEqualTo("cron");
        assertThat(cli.run("status").out()).contains("cron swept", "2 down", "i1");
        cli.fails(2, "not-found", "incident", "ack", "i2");
        cli.ok("incident", "ack", "i1");
        assertThat(cli.ok("incident", "list").at("/incidents/0").toString())
                .contains("\"incident\":\"i1\",\"host\":\"one\",\"streams\":[\"a\",\"b\"],\"state\":\"acknowledged\"");
    }

    @Test
    void heartbeatNamesItsMachineAndReachesItsSupervisorAndCompactionRepeatsItsBytes() throws IOException {
        Path pulse = Files.setLastModifiedTime(Files.createFile(dir.resolve("pulse")), FileTime.fromMillis(0));
        Cli cli = cli("").with("COORD_PULSE", pulse.toString());
        String day =
                cli.ok("heartbeat", "build", "--failed").path("at").asText().substring(0, 10);
        assertThat(cli.ok("stream", "list").at("/streams/0/host").textValue()).isNotBlank();
        assertThat(pulse.toFile().lastModified()).isPositive();

        Path file = Path.of(cli.ok("audit", "compact", "--day", day, "--out", "out")
                .path("file")
                .asText());
        byte[] first = Files.readAllBytes(file);
        assertThat(cli.ok("audit", "compact", "--day", day, "--out", "out")
                        .path("events")
                        .asLong())
                .isOne();
        assertThat(file)
                .endsWith(Path.of("out/audit/telemetry/" + day + ".jsonl"))
                .hasBinaryContent(first);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "watchdog: {retention: 1h}|watchdog.retention",
                "watchdog: {digest_at: noon}|watchdog.digest_at",
                "watchdog: {reprobe_backof: 1s}|reprobe_backoff",
                "watchdog: {supervise: {relaunches: -1}}|relaunches",
                "alerts: {a: {webhook: 'file:///x'}}|http or https",
                "alerts: {a: {format: slack}}|exactly one"
            })
    void wrongSettingIsNamedWithItsLine(String settings, String cause) {
        assertThat(cli("target: main\n" + settings)
                        .fails(2, "invalid", "watchdog", "--once")
                        .path("message")
                        .asText())
                .contains(cause, "coord.yaml:2");
    }

    @Test
    void supervisedRunKeepsOutputAndErrorsApartAndBundlesInTheUsersState(@TempDir Path state) {
        Cli cli = cli("watchdog: {supervise: {backoff: 1ms}}").with("XDG_STATE_HOME", state.toString());
        Cli.Result run = cli.spawn(
                "run",
                "t",
                "--commit",
                "--supervise",
                "--max-silence",
                "700ms",
                "--",
                "sh",
                "-c",
                "if [ -e draft ]; then echo out; echo err >&2; else touch draft; sleep 600; fi");

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(run.out()).isEqualTo("out\n");
        assertThat(run.err())
                .contains(
                        "err\n",
                        "no sign of life for 700ms",
                        state.resolve("coord/bundles").toString(),
                        "is submitted");
    }
}
