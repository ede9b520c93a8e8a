package dev.coord.runtime.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.core.json.Json;
import dev.coord.event.Event;
import dev.coord.event.EventLog;
import dev.coord.event.EventQuery;
import dev.coord.runtime.GitCoord;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.testkit.ForwardingStore;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import dev.coord.testkit.ScratchRepository;
import dev.coord.watch.Expectation;
import dev.coord.watch.Heartbeat;
import dev.coord.watch.Heartbeats;
import dev.coord.watch.Watchdog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A week of 13 streams on 3 hosts, from the settings file to the webhook, GitHub and the files on disk. */
@Tag("slow")
class WeekTest {
    private static final int HOUR = 60;
    private static final int DAY = 24 * HOUR;
    private static final int STEP = 2;
    private static final int TICK = 30;
    private static final int LIMIT = 54;
    private static final int DIES = 2 * DAY + 10 * HOUR;
    private static final int RETURNS = DIES + 9 * HOUR;

    /** Nothing in coord catches it, so the watchdog ends as a killed one would, with its role held. */
    private static final class Crash extends Error {}

    @TempDir
    Path dir;

    private final ManualClock clock = new ManualClock();
    private final InMemoryStore store = new InMemoryStore(clock);

    private GitCoord open(Store client) {
        return GitCoord.builder(dir)
                .store(client)
                .variables(Map.of("GITHUB_TOKEN", "token")::get)
                .open();
    }

    private static String host(int stream) {
        return "host-" + stream % 3;
    }

    /** Every stream misses one tick a day, which makes it overdue until the next; and the first host dies. */
    private static boolean reports(int stream, int minute) {
        boolean due = minute % TICK == stream / 3 * STEP;
        boolean blip = minute % DAY / TICK == 1 + stream;
        boolean dead = host(stream).equals("host-0") && minute >= DIES && minute < RETURNS;
        return due && !blip && !dead;
    }

    @Test
    void blipsADeadHostAndCrashesMakeOnePageOneIssueAndNoCommit() throws IOException {
        try (Outside outside = new Outside();
                GitCoord fleet = prepare(outside)) {
            ScratchRepository repository = ScratchRepository.at(dir);
            String before = repository.git("for-each-ref") + repository.git("count-objects");
            Heartbeats heartbeats = fleet.agent("worker").heartbeats();
            IntStream.range(0, 13)
                    .forEach(
                            stream -> heartbeats.expect(Expectation.of("stream-" + stream, Duration.ofMinutes(LIMIT))));

            // It dies with the page undelivered, with the issue unrecorded, and over a digest and a midnight.
            Deque<BooleanSupplier> crashes = new ArrayDeque<>(List.of(
                    () -> !fleet.agent("test").incidents().open().isEmpty(),
                    () -> !outside.issues.isEmpty(),
                    () -> clock.instant().isAfter(Instant.parse("2030-01-05T07:50:00Z")),
                    () -> clock.instant().isAfter(Instant.parse("2030-01-06T23:50:00Z"))));
            Store mortal = new ForwardingStore(store) {
                @Override
                public Snapshot read(Read read) {
                    if (!crashes.isEmpty() && crashes.peek().getAsBoolean()) {
                        crashes.remove();
                        throw new Crash();
                    }
                    return super.read(read);
                }
            };
            Watchdog watchdog = open(mortal).agent("watchdog").watchdog();
            int restartsAt = 0;
            for (int minute = 0; minute <= 7 * DAY; minute += STEP) {
                for (int stream = 0; stream < 13; stream++) {
                    if (reports(stream, minute)) {
                        heartbeats.beat(Heartbeat.of("stream-" + stream).from(host(stream)));
                    }
                }
                try {
                    if (minute >= restartsAt) {
                        watchdog.sweep().orElseThrow();
                    }
                } catch (Crash e) {
                    watchdog = open(mortal).agent("watchdog").watchdog();
                    restartsAt = minute + 30;
                }
                clock.advance(Duration.ofMinutes(STEP));
            }

            assertThat(crashes).isEmpty();
            EventLog log = fleet.agent("test").events();
            assertThat(log.read(EventQuery.all().kinds("StreamSilent")))
                    .as("blips that were noticed")
                    .hasSizeGreaterThan(70);
            Map<String, List<JsonNode>> alerts = outside.posts.stream()
                    .collect(Collectors.groupingBy(post -> post.path("kind").asText()));
            assertThat(alerts.get("page")).singleElement().asString().contains("host-0");
            assertThat(alerts.get("resolved")).hasSize(1);
            assertThat(alerts.get("digest"))
                    .hasSize(7)
                    .allMatch(digest -> digest.at("/data/streams").size() == 13);
            assertThat(fleet.agent("test").incidents().list())
                    .singleElement()
                    .satisfies(incident -> assertThat(incident.streams()).hasSize(5));
            assertThat(outside.issues).singleElement().satisfies(issue -> {
                assertThat(issue.path("title").asText()).isEqualTo("[FLEET-DOWN] 5 streams on host-0 went silent");
                assertThat(issue.path("labels").toString()).isEqualTo("[\"fleet-down\",\"operational-incident\"]");
                assertThat(issue.path("state").asText()).isEqualTo("closed");
            });
            assertThat(outside.comments).singleElement().asString().contains("2 good ticks in a row");
            assertThat(archivedNumbers())
                    .isEqualTo(log.stream(EventQuery.all())
                            .filter(event -> event.at().isBefore(ManualClock.START.plus(Duration.ofDays(7))))
                            .map(Event::seq)
                            .toList());
            assertThat(repository.git("for-each-ref") + repository.git("count-objects"))
                    .isEqualTo(before);
            assertThat(repository.git("status", "--porcelain", "--ignored")).isEmpty();
        }
    }

    private GitCoord prepare(Outside outside) {
        ScratchRepository.create(dir).commit("coord.yaml", """
                github: {repository: acme/shop, api_url: "URL"}
                alerts:
                  pager: {webhook: "URL/hook"}
                """.replace("URL", outside.url()));
        return open(store.connect());
    }

    private List<Long> archivedNumbers() throws IOException {
        Path folder = dir.resolve(".git/coord/audit/telemetry");
        assertThat(folder.toFile().list()).hasSize(7);
        List<Long> numbers = new ArrayList<>();
        for (int day = 1; day <= 7; day++) {
            for (String line : Files.readAllLines(folder.resolve("2030-01-0" + day + ".jsonl"))) {
                numbers.add(Json.mapper().readTree(line).path("seq").asLong());
            }
        }
        return numbers;
    }
}
