package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.git.disk.Disk;
import dev.coord.queue.Submission;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import dev.coord.work.WorkSettings;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusedSubmitTest extends Fleet {
    private ScratchRepository origin;
    private Work work;

    @BeforeEach
    void startTask() {
        origin = main.addOrigin(dir.resolve("origin.git"));
        configure(WorkSettings.builder().remote("origin"));
        work = start("a", "1");
        in(work).write("file", "x");
    }

    @Test
    void nothingIsPushedForAPathThatIsAnothersAlone() {
        worker("b")
                .start(StartRequest.task("2").claiming("file").exclusive().detached())
                .orElseThrow();
        main.git("switch", "--quiet", "--create", "topic");
        main.commit("file", "y");
        hook("pre-push", "touch '" + dir.resolve("pushed") + "'");

        assertThat(refusal(work.submit("Add"))).contains("file");
        assertThat(refusal(queue().submit("topic"))).contains("file");

        assertThat(dir.resolve("pushed")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pre-commit", "pre-push"})
    void tokenThatGoesStaleDuringTheSubmitLeavesTheRemoteAsItWas(String moment) throws Exception {
        String before = origin.git("for-each-ref");

        assertThat(submitAndLoseTheTask(moment).isRefused(ErrorCode.STALE_TOKEN))
                .isTrue();

        assertThat(origin.git("for-each-ref")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAnEarlierSubmitPushedStays(boolean changed) throws Exception {
        work.commitAndSubmit("First");
        String before = origin.git("for-each-ref");
        in(work).write("file", changed ? "y" : "x");

        assertThat(submitAndLoseTheTask("pre-push").isRefused(ErrorCode.STALE_TOKEN))
                .isTrue();

        assertThat(origin.git("for-each-ref")).isEqualTo(before);
    }

    @Test
    void pinIsTakenBackIfTheRemoteRefusesTheBranch() {
        String before = origin.git("for-each-ref");
        hook("pre-push", "! grep -q refs/heads/");

        assertThatThrownBy(() -> work.submit("Add")).hasMessageContaining("push");

        assertThat(origin.git("for-each-ref")).isEqualTo(before);
    }

    /** The hook's first run reads a pipe, which opens once both ends are there and holds it until it is closed. */
    private Outcome<Submission> submitAndLoseTheTask(String moment) throws Exception {
        Path pipe = dir.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        hook(moment, "if [ -p '" + pipe + "' ]; then cat '" + pipe + "'; rm '" + pipe + "'; fi");
        CompletableFuture<Void> loss = CompletableFuture.runAsync(
                () -> Disk.io(() -> {
                    try (OutputStream held = Files.newOutputStream(pipe)) {
                        return work.release().orElseThrow();
                    }
                }),
                task -> new Thread(task).start());
        Outcome<Submission> outcome = work.submit("Add");
        assertThat(loss).succeedsWithin(Duration.ofMinutes(5));
        return outcome;
    }

    private void hook(String name, String script) {
        main.write(".git/hooks/" + name, "#!/bin/sh\n" + script + "\n");
        assertThat(main.path().resolve(".git/hooks/" + name).toFile().setExecutable(true))
                .isTrue();
    }
}
