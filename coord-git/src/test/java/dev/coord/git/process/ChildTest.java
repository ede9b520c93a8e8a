package dev.coord.git.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ChildTest {
    @TempDir
    Path dir;

    private Launch sh(String script) {
        return Launch.of(dir, List.of("sh", "-c", script));
    }

    private boolean isRunning(String pidFile) throws IOException {
        Path stat = Path.of("/proc", Files.readString(dir.resolve(pidFile)).strip(), "stat");
        return Files.exists(stat) && !Files.readString(stat).contains(") Z");
    }

    @Test
    void pwdIsTheChildsOwnDirectory() throws IOException {
        assertThat(Launch.of(dir, List.of("printenv", "PWD")).run().line())
                .isEqualTo(dir.toRealPath().toString());
    }

    @Test
    void capturesBothStreamsAndTheStatus() {
        Finished finished = sh("cat; echo bad >&2; exit 3")
                .input("é\0b\0".getBytes(StandardCharsets.UTF_8))
                .run();

        assertThat(finished.exit()).isEqualTo(new Exit.Exited(3));
        assertThat(finished.fields()).containsExactly("é", "b");
        assertThat(finished.errors()).isEqualTo("bad\n");
    }

    @Test
    void wordsReachTheProgramUnexpanded() {
        assertThat(Launch.of(dir, List.of("echo", "$HOME; *")).run().line()).isEqualTo("$HOME; *");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void daemonThatKeepsTheOutputOpenNeitherHangsNorSurvives() throws IOException {
        assertThat(sh("(sleep 600 & echo $! > pid); echo done").run().line()).isEqualTo("done");
        assertThat(isRunning("pid")).isFalse();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void cancellingEndsAnOrphanThatIgnoresTheFirstSignal() throws IOException {
        try (Child child = sh("(trap '' TERM; sleep 600 & echo $! > pid); echo ready; sleep 600")
                .start()) {
            assertThat(child.awaitOutput("ready")).isTrue();
            assertThat(isRunning("pid")).isTrue();

            child.cancel();

            assertThat(child.await()).isEqualTo(new Exit.Cancelled());
            assertThat(isRunning("pid")).isFalse();
        }
    }

    @Test
    void timeoutIsNoVerdict() {
        assertThat(sh("sleep 600").timeout(Duration.ofMillis(50)).run().exit()).isInstanceOf(Exit.TimedOut.class);
    }

    @Test
    void interruptEndsTheChildAndKeepsTheFlag() {
        try (Child child = sh("sleep 600").start()) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(child::await).hasMessageContaining("Interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(child.await()).isEqualTo(new Exit.Cancelled());
        }
    }

    @Test
    void interactiveChildAnswersBeforeItsInputEnds() {
        try (Child child = sh("read word; echo got $word; cat").interactive().start()) {
            child.send("one\n");
            assertThat(child.awaitOutput("got one")).isTrue();
            assertThat(child.await().succeeded()).isTrue();
            assertThat(child.awaitOutput("never")).isFalse();
        }
    }

    @Test
    void missingProgramIsNamed() {
        assertThatThrownBy(() -> Launch.of(dir, List.of("./absent")).run()).hasMessageContaining("./absent");
    }
}
