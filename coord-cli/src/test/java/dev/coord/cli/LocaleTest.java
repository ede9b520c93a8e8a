package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.cli.program.ThisProgram;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.git.process.Launch;
import dev.coord.git.process.RawPath;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real processes in the C locale, where the JVM knows only ASCII, and in Turkish, where I and i are no pair. */
@Tag("slow")
class LocaleTest {
    private static final String TEXT = "TITLE \u0130\u0131 caf\u00e9 \uD83D\uDE00";
    private static final String AGENT = "Zo\u00eb";
    private static final String FILE = "gr\u00f6\u00dfe/\u65e5\u672c.txt";

    @TempDir
    Path dir;

    @Test
    void aJavaCallerLosesNothing() {
        List<String> words = new ArrayList<>(ThisProgram.command(Caller.class));
        words.addAll(1, List.of("-Duser.language=tr", "-Duser.country=TR"));

        Finished caller = Launch.of(dir, words).env("LC_ALL", "C").run();

        assertThat(caller.exit().succeeded()).as(caller.errors()).isTrue();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Elsewhere the JVM reads arguments whatever the locale.")
    void withoutItsLauncherTheCommandLinePrintsUtf8AndRefusesWhatItCannotRead() {
        Cli cli = Cli.in(dir).with("COORD_STORE", "file:store").with("LC_ALL", "C");
        cli.ok("flag", "set", "key", TEXT);

        Cli.Result refused = cli.spawn("flag", "set", "key", "\u00e9");

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("LC_ALL=C.UTF-8");
        assertThat(cli.spawn("flag", "get", "key").out()).contains(TEXT);
    }

    /** Calls the library in its own process, through the catalogue. */
    static final class Caller {
        private Caller() {}

        public static void main(String[] arguments) throws IOException {
            ScratchRepository repo = ScratchRepository.create(Path.of("repo").toAbsolutePath());
            write(repo.path(), FILE, "old\n");
            write(repo.path(), "\u00e9.env", "secret\n");
            repo.write(".gitignore", "*.env\n").write("coord.yaml", """
                    target: \u00fcber
                    queue: {strategy: squash, checks: [{name: pr\u00fcfen, run: [grep, -q, TITLE, %s]}]}
                    worktrees: {post_create: [copy: \u00e9.env]}
                    """.formatted(FILE));
            repo.commitAll("Start");
            Git.in(repo.path()).run("branch", "--move", "\u00fcber");
            Cli cli = Cli.in(repo.path()).as(AGENT);

            landATask(repo, cli);
            runAWorkflow(repo, cli);
        }

        private static void landATask(ScratchRepository repo, Cli cli) throws IOException {
            String odd = TEXT + " \\0101 %s $(x) '\n\n";
            cli.ok("task", "add", "\u0130I", "--title", TEXT, "--claim", "gr\u00f6\u00dfe");
            assertThat(cli.run("task", "list", "--state", "ready").out()).contains(TEXT);
            assertThat(cli.ok("task", "show", "\u0130I").at("/claims/0").asText())
                    .isEqualTo("gr\u00f6\u00dfe/");

            String script = "printf '%s %s %s' \"$COORD_AGENT\" \"$COORD_TASK\" \"$0\" > " + FILE;
            assertThat(cli.run("run", "--commit", "--", "sh", "-c", script, odd).status())
                    .isZero();
            assertThat(cli.ok("queue", "run", "--until-empty").get("landed").asInt())
                    .isOne();

            assertThat(Files.readString(RawPath.of(FILE).in(repo.path()))).isEqualTo(AGENT + " \u0130I " + odd);
            assertThat(repo.git("log", "-1", "--format=%B")).startsWith(TEXT).contains("Coord-Agent: " + AGENT);
            assertThat(cli.ok("blame", FILE).at("/lines/0/task").asText()).isEqualTo("\u0130I");
            assertThat(repo.git("branch")).contains("agent/II-title-i-cafe");
            assertThat(cli.ok("worktree", "gc", "--force").get("removed")).hasSize(1);
        }

        private static void runAWorkflow(ScratchRepository repo, Cli cli) {
            repo.write("flow.yaml", """
                    files: [%s]
                    inputs: {text: string}
                    steps:
                      pr\u00fcfen:
                        run: [sh, -c, 'printf "{\\"said\\": \\"$COORD_WITH_text\\"}"']
                        with: [text]
                        produces: {said: string}
                        next: FIN
                      FIN: {stop: succeeded, with: [said]}
                    """.formatted(FILE));

            assertThat(cli.ok("workflow", "run", "flow.yaml", "--input", "text=" + TEXT)
                            .at("/result/said")
                            .asText())
                    .isEqualTo(TEXT);
        }

        private static void write(Path root, String name, String content) throws IOException {
            Path file = RawPath.of(name).in(root);
            Files.createDirectories(file.getParent());
            Files.writeString(file, content);
        }
    }
}
