package dev.coord.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Outcome;
import dev.coord.claim.ClaimRequest;
import dev.coord.cli.program.ThisProgram;
import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.git.process.Child;
import dev.coord.git.process.Launch;
import dev.coord.lease.Leases;
import dev.coord.lease.Resource;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.testkit.ScratchRepository;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sixteen processes on one file store, let go at once, thirty times for each kind of grant. */
@Tag("slow")
class ProcessRaceTest {
    private static final int PROCESSES = 16;
    private static final int ROUNDS = 30;

    @TempDir
    Path temp;

    @Test
    void everyRaceHasExactlyOneWinner() {
        Path repo = ScratchRepository.create(temp).path();
        List<Child> racers = new ArrayList<>();
        try (GitCoord coord = GitCoord.open(repo)) {
            for (int i = 0; i < PROCESSES; i++) {
                // Names are shared in pairs, since a name must win nothing.
                racers.add(Launch.of(
                                repo,
                                Stream.concat(ThisProgram.command(Racer.class).stream(), Stream.of("racer-" + i / 2))
                                        .toList())
                        .interactive()
                        .timeout(Duration.ofMinutes(10))
                        .start());
            }
            for (int round = 0; round < ROUNDS; round++) {
                expire(coord.agent("gone").leases(), Resource.named("lease-" + round));
                assertThat(race(racers, "task " + round))
                        .containsOnly("won", "held")
                        .containsOnlyOnce("won");
                assertThat(race(racers, "claim " + round))
                        .containsOnly("won", "overlap")
                        .containsOnlyOnce("won");
                assertThat(race(racers, "lease " + round))
                        .containsOnly("won", "held")
                        .containsOnlyOnce("won");
            }

            Map<String, Long> kinds = coord.agent("judge").events().stream(EventQuery.all())
                    .collect(Collectors.groupingBy(Event::kind, Collectors.counting()));
            assertThat(List.of("TaskStarted", "WorktreeCreated", "ClaimDeclared", "LeaseExpired"))
                    .map(kinds::get)
                    .containsOnly((long) ROUNDS);
        } finally {
            racers.forEach(Child::close);
        }
    }

    /** Leaves a lease that has run out, and that nobody has touched since. */
    private static void expire(Leases leases, Resource resource) {
        Instant end = leases.acquire(resource, Duration.ofMillis(1))
                .orElseThrow()
                .grant()
                .expiresAt();
        while (!Instant.now().isAfter(end)) {
            Thread.onSpinWait();
        }
    }

    private static List<String> race(List<Child> racers, String race) {
        racers.forEach(racer -> racer.send(race + "\n"));
        return racers.stream()
                .map(racer -> {
                    assertThat(racer.awaitOutput("<" + race + ">"))
                            .as(racer::errors)
                            .isTrue();
                    List<String> lines =
                            new String(racer.output(), UTF_8).lines().toList();
                    return lines.get(lines.size() - 1).replaceAll(" .*", "");
                })
                .toList();
    }

    static final class Racer {
        public static void main(String[] arguments) {
            try (GitCoord coord = GitCoord.builder(Path.of(""))
                    .settings(settings -> settings.withWork(work -> work.perTask(true)))
                    .open()) {
                GitAgent agent = coord.agent(arguments[0]);
                new BufferedReader(new InputStreamReader(System.in, UTF_8))
                        .lines()
                        .forEach(race -> {
                            String round = race.replaceAll(".* ", "");
                            Outcome<?> outcome = switch (race.replaceAll(" .*", "")) {
                                case "task" -> agent.start("task-" + round);
                                case "claim" ->
                                    agent.claims()
                                            .declare(ClaimRequest.paths(round + "/**", round + "/" + agent.name())
                                                    .exclusive());
                                default -> agent.leases().acquire(Resource.named("lease-" + round));
                            };
                            System.out.println(outcome.refusal()
                                            .map(refusal -> refusal.code().code())
                                            .orElse("won") + " <" + race + ">");
                        });
            }
        }

        private Racer() {}
    }
}
