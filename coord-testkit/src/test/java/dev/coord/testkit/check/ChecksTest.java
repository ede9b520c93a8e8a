package dev.coord.testkit.check;

import static dev.coord.testkit.check.EventsAssert.assertThatEvents;
import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.CoordException;
import dev.coord.Coordinator;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.OutcomeUnknownException;
import dev.coord.Token;
import dev.coord.core.Coord;
import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.lease.Lease;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.check.CallHistory.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check passes on what is right, and fails on what it is there to catch. */
class ChecksTest {
    private static final CallHistory.Model<Integer, String, Integer> COUNTER =
            (n, call) -> new Transition<>(n + 1, n + 1);

    @ParameterizedTest
    @CsvSource({
        "LeaseGranted, 2, 9, false", "LeaseGranted, 2, 10, true", "LeaseRevived, 2, 9, false",
        "LeaseRenewed, 1, 9, true", "LeaseRenewed, 2, 9, false", "LeaseReleased, 1, 9, true",
        "LeaseReleased, 2, 9, false", "LeaseExpired, 1, 9, false", "LeaseExpired, 1, 10, true"
    })
    void mutualExclusionJudgesWhatFollowsAGrant(String kind, long token, int second, boolean allowed) {
        List<Event> log = List.of(lease(1, "LeaseGranted", 1, 0), lease(2, kind, token, second));

        assertThat(holds(() -> Invariant.mutualExclusion().check(log))).isEqualTo(allowed);
    }

    @Test
    void tokensGapsTimesAndRepeatsAreCaught() {
        Event first = lease(1, "LeaseGranted", 5, 10);
        Invariant once = Invariant.atMostOnce("LeaseGranted", "token");
        assertThatEvents(List.of(first, lease(2, "LeaseGranted", 6, 20)))
                .upholds(Invariant.risingTokens(), Invariant.gaplessLog(), once);

        List<Event> sameToken = List.of(first, lease(2, "LeaseGranted", 5, 20));
        assertThatThrownBy(() -> Invariant.risingTokens().check(sameToken)).hasMessageContaining("after token 5");
        assertThatThrownBy(() -> once.check(sameToken)).hasMessageContaining("happened twice");
        assertThatThrownBy(() -> Invariant.atMostOnce("LeaseGranted", "typo").check(sameToken))
                .hasMessageContaining("no field typo");
        assertThatThrownBy(() -> Invariant.gaplessLog().check(List.of(first, lease(3, "X", 6, 20))))
                .hasMessageContaining("where 2 belongs");
        assertThatThrownBy(() -> Invariant.gaplessLog().check(List.of(first, lease(2, "X", 6, 9))))
                .hasMessageContaining("backwards");
    }

    @Test
    void overlappingCallsMayReorderAndSuccessiveOnesMayNot() {
        CallHistory<String, Integer> overlapping = new CallHistory<>();
        overlapping.record("outer", () -> overlapping.record("inner", () -> 1) + 1);
        overlapping.assertLinearizable(0, COUNTER);

        CallHistory<String, Integer> successive = new CallHistory<>();
        successive.record("first", () -> 2);
        successive.record("second", () -> 1);
        assertThatThrownBy(() -> successive.assertLinearizable(0, COUNTER)).hasMessageContaining("first -> 2");
    }

    @ParameterizedTest
    @CsvSource({"true, 1, true", "true, 2, true", "true, 3, false", "false, 1, true", "false, 2, false"})
    void unknownCallMayHaveHappenedOnceAndAFailedOneHasNot(boolean unknown, int next, boolean linearizable) {
        CallHistory<String, Integer> history = new CallHistory<>();
        assertThatThrownBy(() -> history.record("lost", () -> {
                    throw unknown
                            ? new OutcomeUnknownException("r", "", null)
                            : NotAppliedException.unavailable("", "", null);
                }))
                .isInstanceOf(CoordException.class);
        history.record("next", () -> next);

        assertThat(holds(() -> history.assertLinearizable(0, COUNTER))).isEqualTo(linearizable);
    }

    @Test
    void guardedResourceRefusesAStaleTokenAndARepeatedEffect() {
        GuardedResource site = new GuardedResource("The site");
        site.write(new Token(2));
        site.once("mail");

        assertThat(site.writeIfCurrent(new Token(1))).isFalse();
        assertThat(site.hasHad("mail")).isTrue();
        assertThatThrownBy(() -> site.once("mail")).hasMessage("The site: mail happened twice.");
    }

    @Test
    void assertionsReadRealOutcomesAndEvents() {
        try (Coordinator coord = Coord.open(new InMemoryStore())) {
            Outcome<Lease> granted = coord.agent("alice").mutex("m").tryLock(Duration.ofHours(1));
            Outcome<Lease> refused = coord.agent("bob").mutex("m").tryLock(Duration.ofHours(1));
            granted.orElseThrow().close();
            EventsAssert events = assertThatEvents(coord.agent("bob").events().read(EventQuery.all()));

            assertThatOutcome(granted).isOk().returns(new Token(1), Lease::token);
            assertThatOutcome(refused).isRefused(ErrorCode.HELD).hasDetail("holder", "alice");
            events.hasKinds("LeaseGranted", "LeaseReleased")
                    .hasNo("LeaseExpired")
                    .hasOne("LeaseGranted", Map.of("token", 1));
            assertThat(List.<Runnable>of(
                            () -> assertThatOutcome(refused).isOk(),
                            () -> assertThatOutcome(granted).isRefused(ErrorCode.HELD),
                            () -> assertThatOutcome(refused).isRefused(ErrorCode.OVERLAP),
                            () -> assertThatOutcome(refused).hasDetail("holder", "bob"),
                            () -> events.hasKindsInOrder("LeaseReleased", "LeaseGranted"),
                            () -> events.hasNo("LeaseGranted"),
                            () -> events.hasOne("LeaseGranted", Map.of("token", 2))))
                    .noneMatch(ChecksTest::holds);
        }
    }

    private static boolean holds(Runnable check) {
        return org.assertj.core.api.Assertions.catchThrowableOfType(AssertionError.class, check::run) == null;
    }

    /** Returns an event about a lease that lasts ten seconds. */
    private static Event lease(long seq, String kind, long token, int second) {
        Instant at = Instant.EPOCH.plusSeconds(second);
        return new Event(
                seq,
                at,
                kind,
                "lease",
                "alice",
                Map.of("resourceKind", "named", "resource", "r", "token", token, "expiresAt", "" + at.plusSeconds(10)));
    }
}
