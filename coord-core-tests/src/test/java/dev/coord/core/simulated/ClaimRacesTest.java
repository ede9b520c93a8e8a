package dev.coord.core.simulated;

import static dev.coord.core.simulated.Races.THREE;
import static dev.coord.core.simulated.Races.TTL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Outcome;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimRequest;
import dev.coord.core.pattern.PathPattern;
import dev.coord.event.Event;
import dev.coord.testkit.check.Invariant;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClaimRacesTest {
    private static final List<String> PATTERNS = List.of("src/**", "src/a/*", "**/b.txt", "docs/x");

    @Test
    void exclusiveClaimOverlapsNoOtherThroughRenewalsAndExpiries() {
        Races.explore(world -> {
            THREE.forEach(name -> world.actor(name, me -> {
                ClaimRequest request =
                        ClaimRequest.paths(PATTERNS.get(world.choose(4))).ttl(TTL);
                me.sleep(TTL.multipliedBy(world.choose(2)));
                Outcome<Claim> claim = me.agent().claims().declare(world.choose(3) < 2 ? request.exclusive() : request);
                if (claim.isOk()) {
                    me.sleep(TTL.minusMillis(world.choose(3)));
                    claim.orElseThrow().renew(TTL);
                    claim.orElseThrow().close();
                }
            }));
            world.verify(
                    ClaimRacesTest::exclusiveMeansAlone,
                    Invariant.atMostOnce("ClaimDeclared", "holder"),
                    Invariant.atMostOnce("ClaimExpired", "claim"));
        });
    }

    /** A task's claim has no expiry of its own, and is live until the log ends it. */
    static void exclusiveMeansAlone(List<Event> log) {
        Map<Object, Event> claims = new LinkedHashMap<>();
        for (Event event : log) {
            switch (event.kind()) {
                case "ClaimReleased", "ClaimExpired" ->
                    claims.remove(event.data().get("claim"));
                case "ClaimDeclared", "ClaimRenewed" -> {
                    claims.remove(event.data().get("claim"));
                    for (Event other : claims.values()) {
                        boolean live = other.text("expiresAt")
                                .map(end -> Instant.parse(end).isAfter(event.at()))
                                .orElse(true);
                        assertThat(live && clash(event, other))
                                .as("whether the claims of events %d and %d clash", other.seq(), event.seq())
                                .isFalse();
                    }
                    claims.put(event.data().get("claim"), event);
                }
                default -> {}
            }
        }
    }

    private static boolean clash(Event a, Event b) {
        long exclusive = Stream.of(a, b)
                .filter(claim -> claim.data().get("exclusive").equals(true))
                .count();
        boolean rivals = exclusive == 2 || (exclusive == 1 && !a.text("holder").equals(b.text("holder")));
        return rivals
                && patterns(a)
                        .anyMatch(x -> patterns(b).anyMatch(y -> x.overlap(y).isPresent()));
    }

    private static Stream<PathPattern> patterns(Event claim) {
        return ((List<?>) claim.data().get("patterns")).stream().map(text -> PathPattern.of((String) text));
    }
}
