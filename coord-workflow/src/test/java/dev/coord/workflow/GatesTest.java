package dev.coord.workflow;

import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class GatesTest extends Bench {
    private static final Map<String, Object> YES = Map.of("ok", true);

    @Test
    void anAnswerCountsOnlyAtTheVeryAskingThatItNames() {
        Run run = run(flow("""
                design: {gate: Good design?, produces: {ok: bool}, max_visits: 2, next: ship}
                ship: {gate: Ship it?, produces: {ok: bool}, next: [{if: ok, to: done}, design]}
                """));
        RunId id = run.id();

        assertThatOutcome(runs.answer(id, "ship.2", YES)).isRefused(ErrorCode.TOO_LATE);
        pass(id, "design.1", true);
        assertThatOutcome(runs.answer(id, "design.1", YES)).isRefused(ErrorCode.TOO_LATE);
        pass(id, "ship.2", false);
        pass(id, "design.3", true);
        assertThatOutcome(runs.answer(id, "ship.2", YES)).isRefused(ErrorCode.TOO_LATE);

        assertThat(runs.resume(id).orElseThrow().questions())
                .extracting(Question::gate)
                .containsExactly("ship.4");
        assertThat(pass(id, "ship.4", false).failure()).contains("max_visits of 2");
    }

    @Test
    void onlyThoseNamedAnswerAndOnlyWithTheDeclaredFields() {
        RunId id = run(flow("ask: {gate: Ship it?, by: [lead], produces: {ok: bool}, next: done}"))
                .id();
        Workflows lead = Workflows.of(coord.agent("lead"), dir);

        assertThatOutcome(runs.answer(id, "ask.1", YES)).isRefused(ErrorCode.NOT_ALLOWED);
        assertThatThrownBy(() -> lead.answer(id, "ask.1", Map.of("ok", "maybe")))
                .hasMessageContaining("must be bool");

        CompletableFuture<Outcome<Run>> driven =
                inBackground(() -> runs.withWait(Duration.ofDays(1)).resume(id));
        await(() -> runs.get(id).runner() != null);
        lead.answer(id, "ask.1", YES).orElseThrow();
        assertThat(driven.join().orElseThrow().state()).isEqualTo(RunState.SUCCEEDED);
    }

    @Test
    void silenceIsNoApproval() {
        RunId id = run(flow("ask: {gate: Ship it?, timeout: 1h, produces: {ok: bool}, next: done}"))
                .id();
        clock.advance(Duration.ofHours(1));

        assertThatOutcome(runs.answer(id, "ask.1", YES)).isRefused(ErrorCode.TOO_LATE);
        assertThat(runs.resume(id).orElseThrow().failure()).contains("Nobody answered in time");
    }

    private Run pass(RunId id, String gate, boolean ok) {
        runs.answer(id, gate, Map.of("ok", ok)).orElseThrow();
        return runs.resume(id).orElseThrow();
    }
}
