package dev.coord.core.claim;

import static dev.coord.claim.ClaimRequest.paths;
import static dev.coord.core.Fleet.TTL;
import static dev.coord.core.Fleet.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimId;
import dev.coord.claim.ClaimInfo;
import dev.coord.claim.Claims;
import dev.coord.claim.Overlap;
import dev.coord.core.Fleet;
import dev.coord.core.pattern.PathPattern;
import dev.coord.testkit.FaultyStore;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClaimTest {
    @AutoClose
    final Fleet fleet = new Fleet();

    final Claims alice = fleet.agent("alice").claims();
    final Claims bob = fleet.agent("bob").claims();

    @Test
    void anAdvisoryOverlapIsGrantedReportedAndLogged() {
        alice.declare(paths("src/auth/**")).orElseThrow();

        Claim claim = bob.declare(paths("**/*.java", "README.md")).orElseThrow();

        assertThat(claim.overlaps())
                .map(Overlap::agent, Overlap::pattern, Overlap::example)
                .containsExactly(org.assertj.core.groups.Tuple.tuple("alice", "src/auth/**", "src/auth/x.java"));
        assertThat(fleet.events("ClaimConflict"))
                .singleElement()
                .satisfies(event -> assertThat(event.data()).containsEntry("refused", false));
    }

    @Test
    void anExclusiveClaimOverlapsNoOtherInEitherDirection() {
        alice.declare(paths("a/**").exclusive()).orElseThrow();
        alice.declare(paths("b/**")).orElseThrow();

        assertThat(refusal(bob.declare(paths("a/x.txt")), ErrorCode.OVERLAP).message())
                .isEqualTo(
                        "a/x.txt overlaps a/**, which alice claims exclusively for another 30m: both cover a/x.txt.");
        refusal(bob.declare(paths("c", "b/x.txt").exclusive()), ErrorCode.OVERLAP);

        assertThat(bob.list()).map(ClaimInfo::agent).containsExactly("alice", "alice");
        assertThat(fleet.events("ClaimConflict")).hasSize(2);
    }

    @Test
    void ownAdvisoryClaimsAreNotInTheWayButASharedNameWinsNoSecondExclusive() {
        alice.declare(paths("src/**")).orElseThrow();
        assertThat(alice.declare(paths("src/a").exclusive()).orElseThrow().overlaps())
                .isEmpty();
        refusal(fleet.agent("alice").claims().declare(paths("src/a").exclusive()), ErrorCode.OVERLAP);
    }

    @Test
    void aClaimDeclaredBetweenAnothersReadAndCommitIsSeen() {
        FaultyStore slow = new FaultyStore(fleet.store.connect());
        Claims carol = fleet.open(slow).agent("carol").claims();
        carol.declare(paths("elsewhere")).orElseThrow();
        slow.beforeNextCommit(() -> alice.declare(paths("src/*").exclusive()).orElseThrow());

        refusal(carol.declare(paths("*/a").exclusive()), ErrorCode.OVERLAP);
    }

    @Test
    void aLapseIsRecordedAndTheOwnersNextCallSaysSo() {
        Claim claim = alice.declare(paths("a").exclusive()).orElseThrow();
        fleet.clock.advance(TTL);
        bob.declare(paths("a").exclusive()).orElseThrow();

        assertThat(fleet.events("ClaimExpired")).hasSize(1);
        assertThat(refusal(claim.renew(TTL), ErrorCode.STALE_TOKEN).message())
                .contains("lapsed at 2030-01-01T00:30:00.000Z");
        assertThat(alice.check(paths("b")).lapsed())
                .map(ClaimInfo::id)
                .containsExactly(claim.info().id());
        assertThat(alice.check(paths("b")).lapsed()).isEmpty();
    }

    @Test
    void aLapseThatNobodyTouchedIsFoundByTheOwnersNextCall() {
        alice.declare(paths("a")).orElseThrow();
        Claim renewed = alice.declare(paths("b")).orElseThrow();
        renewed.renew(TTL.multipliedBy(2)).orElseThrow();
        fleet.clock.advance(TTL);

        assertThat(alice.declare(paths("c")).orElseThrow().lapsed())
                .flatMap(ClaimInfo::patterns)
                .containsExactly("a");
        assertThat(renewed.isHeld()).isTrue();
    }

    @Test
    void onlyItsOwnerReleasesAClaim() {
        ClaimId id = alice.declare(paths("a").exclusive()).orElseThrow().info().id();
        refusal(bob.release(id), ErrorCode.HELD);
        alice.release(id).orElseThrow();
        assertThat(bob.declare(paths("a").exclusive()).isOk()).isTrue();
        refusal(alice.release(id), ErrorCode.STALE_TOKEN);
    }

    @Test
    void theIndexFindsExactlyWhatComparingEveryPairFinds() {
        Random random = new Random(7);
        List<String> parts = List.of("a", "b", "ab", "*", "**", "{a,b}", "a*", "x".repeat(120), "%2F");
        List<String> patterns = Stream.generate(() -> random.ints(1 + random.nextInt(4), 0, parts.size())
                        .mapToObj(parts::get)
                        .collect(Collectors.joining("/")))
                .limit(120)
                .toList();
        List<String> claimed = patterns.stream()
                .flatMap(pattern -> alice.declare(paths(pattern)).orElseThrow().info().patterns().stream())
                .toList();

        for (String wanted : patterns) {
            assertThat(bob.check(paths(wanted)).overlaps())
                    .map(Overlap::pattern)
                    .as(wanted)
                    .containsExactlyInAnyOrderElementsOf(claimed.stream()
                            .filter(theirs -> PathPattern.of(theirs)
                                    .overlap(PathPattern.of(wanted))
                                    .isPresent())
                            .toList());
        }
    }
}
