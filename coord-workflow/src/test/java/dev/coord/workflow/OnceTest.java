package dev.coord.workflow;

import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OnceTest extends Bench {
    private final AtomicInteger attempts = new AtomicInteger();
    private final AtomicBoolean happened = new AtomicBoolean();

    @BeforeEach
    void addHandlers() {
        runs = runs.withHandler("deploy", call -> {
                    if (attempts.incrementAndGet() == 1) {
                        throw new IOException("The reply was lost.");
                    }
                    return Map.of("url", "second");
                })
                .withHandler("look", call -> Map.of("happened", happened.get(), "url", "found"));
    }

    @ParameterizedTest
    @CsvSource({"true,1,found", "false,2,second"})
    void aFailedEffectIsRetriedOnlyIfVerifyShowsThatItDidNotHappen(boolean took, int tries, String url) {
        happened.set(took);
        Workflow workflow = deploying("verify: {handler: look}, retry: {attempts: 2, backoff: 1ms},");

        Run run = advancing(Duration.ofMillis(1), inBackground(() -> runs.run(workflow, Map.of())));

        assertThat(run.fields()).containsEntry("url", url);
        assertThat(attempts).hasValue(tries);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "verify: 'false',", "verify: 'echo {}',", "verify: [echo, '{\"happened\": true}'],"})
    void withoutAWholeAnswerFromVerifyAPersonIsAsked(String verify) {
        RunId id = run(deploying(verify + " retry: {attempts: 5},")).id();

        assertThat(runs.resume(id).orElseThrow().questions()).singleElement().satisfies(question -> {
            assertThat(question.text()).contains("Did the effect of deploy take place?", "The reply was lost.");
            assertThat(question.asks()).containsOnlyKeys("happened", "url");
        });
        runs.answer(id, "deploy.1", Map.of("happened", true, "url", "told")).orElseThrow();

        assertThat(runs.resume(id).orElseThrow().fields()).isEqualTo(Map.of("url", "told"));
        assertThat(attempts).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"1,FAILED", "2,SUCCEEDED"})
    void aPersonsNoLetsItRunAgainWhileItHasAttempts(int allowed, RunState end) {
        RunId id = run(deploying("retry: {attempts: " + allowed + "},")).id();
        runs.answer(id, "deploy.1", Map.of("happened", false)).orElseThrow();

        assertThat(runs.resume(id).orElseThrow().state()).isEqualTo(end);
        assertThat(attempts).hasValue(allowed);
    }

    @Test
    void anAnswerAboutOneAttemptDoesNotCountForTheNext() {
        runs = runs.withHandler("deploy", call -> Map.of());
        RunId id = run(deploying("retry: {attempts: 5},")).id();
        String first = runs.get(id).questions().get(0).gate();
        runs.answer(id, first, Map.of("happened", false)).orElseThrow();
        assertThat(runs.resume(id).orElseThrow().state()).isEqualTo(RunState.WAITING);

        assertThatOutcome(runs.answer(id, first, Map.of("happened", false))).isRefused(ErrorCode.TOO_LATE);
    }

    @Test
    void verifyIsNotBelievedWhileTheHandlerStillRuns() {
        Semaphore stuck = new Semaphore(0);
        runs = runs.withHandler("deploy", call -> {
            attempts.incrementAndGet();
            stuck.acquireUninterruptibly();
            return Map.of();
        });
        Workflow workflow = deploying("verify: {handler: look}, timeout: 1m, retry: {attempts: 2},");

        Run run = advancing(Duration.ofSeconds(20), inBackground(() -> runs.run(workflow, Map.of())));
        stuck.release();

        assertThat(run.questions())
                .singleElement()
                .extracting(Question::text)
                .asString()
                .contains("has not stopped");
        assertThat(attempts).hasValueLessThan(2);
    }

    private Workflow deploying(String more) {
        return flow("deploy: {handler: deploy, once: true, " + more + " produces: {url: string}, next: done}");
    }
}
