package dev.coord.github.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RefusedPullRequestTest extends OnGitHub {
    private Work work;
    private String refs;

    @BeforeEach
    void startTask() throws IOException {
        open(hosted -> hosted.withOpenPullRequests(true), queue -> queue);
        work = worker("a").start(StartRequest.task("1").detached()).orElseThrow();
        ScratchRepository.at(work.worktree()).commit("file", "x");
        refs = origin.git("for-each-ref", "refs/heads", "refs/coord");
    }

    @Test
    void refusedSubmitOpensNone() {
        worker("b")
                .start(StartRequest.task("2").claiming("file").exclusive().detached())
                .orElseThrow();

        assertThat(work.submit().isOk()).isFalse();

        assertThat(github.pulls).isEmpty();
        assertThat(origin.git("for-each-ref", "refs/heads", "refs/coord")).isEqualTo(refs);
    }

    @Test
    void oneThatMovesAsTheTaskIsLostGoesBackToTheEntryThatWaits() {
        work.submit().orElseThrow();
        refs = origin.git("for-each-ref", "refs/heads", "refs/coord");
        ScratchRepository.at(work.worktree()).commit("file", "y");
        server.once("GET /pulls", usual -> {
            work.release().orElseThrow();
            return usual.get();
        });

        assertThat(work.submit().isRefused(ErrorCode.STALE_TOKEN)).isTrue();

        assertThat(github.pulls).singleElement().matches(pull -> pull.open);
        assertThat(origin.git("for-each-ref", "refs/heads", "refs/coord")).isEqualTo(refs);
    }

    @Test
    void oneThatOpensAsTheTaskIsLostIsClosedAgain() {
        server.once("POST /pulls", usual -> {
            work.release().orElseThrow();
            return usual.get();
        });

        assertThat(work.submit().isRefused(ErrorCode.STALE_TOKEN)).isTrue();

        assertThat(github.pulls).singleElement().matches(pull -> !pull.open);
        assertThat(origin.git("for-each-ref", "refs/heads", "refs/coord")).isEqualTo(refs);
    }
}
