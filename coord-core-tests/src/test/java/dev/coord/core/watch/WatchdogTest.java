package dev.coord.core.watch;

import static dev.coord.core.Fleet.fault;
import static dev.coord.core.Fleet.refusal;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.Agent;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.OutcomeUnknownException;
import dev.coord.core.Fleet;
import dev.coord.spi.store.StoreTraits;
import dev.coord.watch.Alert;
import dev.coord.watch.Expectation;
import dev.coord.watch.Heartbeat;
import dev.coord.watch.Heartbeats;
import dev.coord.watch.Incident;
import dev.coord.watch.IncidentId;
import dev.coord.watch.LastSweep;
import dev.coord.watch.StreamStatus;
import dev.coord.watch.Sweep;
import dev.coord.watch.Watchdog;
import dev.coord.watch.WatchdogSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    private static final Duration LIMIT = ofMinutes(10);

    @AutoClose
    final Fleet fleet = new Fleet();

    private final Agent operator = fleet.agent("operator");
    private final Heartbeats streams = operator.heartbeats();
    private final List<Alert> heard = new ArrayList<>();
    private Watchdog watchdog = fleet.agent("watchdog").watchdog(settings().build());

    private WatchdogSettings.Builder settings() {
        return WatchdogSettings.builder().receiver("test", heard::add);
    }

    private void configure(WatchdogSettings.Builder settings) {
        watchdog.close();
        watchdog = fleet.agent("watchdog").watchdog(settings.build());
    }

    private void expect(String host, String... names) {
        Stream.of(names)
                .forEach(name -> streams.expect(Expectation.of(name, LIMIT).on(host)));
    }

    /** Sweeps once a minute, while these streams report. */
    private void pass(Duration time, String... alive) {
        for (long minute = 0; minute < time.toMinutes(); minute++) {
            fleet.clock.advance(ofMinutes(1));
            Stream.of(alive).forEach(streams::beat);
            watchdog.sweep().orElseThrow();
        }
    }

    private List<Alert> heard(Alert.Kind kind) {
        return heard.stream().filter(alert -> alert.kind() == kind).toList();
    }

    @Test
    void streamThatNeverReportedPagesAfterThreeReprobesThatBackOff() {
        expect("one", "build");
        Instant start = fleet.clock.instant();
        while (heard.isEmpty()) {
            fleet.clock.advance(ofSeconds(10));
            watchdog.sweep().orElseThrow();
        }

        assertThat(heard.get(0).at()).isEqualTo(start.plus(LIMIT).plusSeconds(10 + 30 + 60 + 120));
        assertThat(heard.get(0).text()).contains("build: never reported", "coord incident ack i1");
        assertThat(streams.find("build").orElseThrow().state()).isEqualTo(StreamStatus.State.DOWN);
    }

    @Test
    void blipAndFailedTicksPageNobody() {
        expect("one", "build");
        pass(ofMinutes(14));
        assertThat(fleet.events("StreamSilent")).hasSize(1);
        for (int i = 0; i < 5; i++) {
            streams.beat(Heartbeat.failure("build"));
            pass(ofMinutes(9));
        }

        assertThat(heard).isEmpty();
        assertThat(streams.find("build").orElseThrow().state()).isEqualTo(StreamStatus.State.FAILING);
    }

    @Test
    void streamsOfAHostShareAnIncidentOnlyIfTheyTripTogether() {
        expect("one", "a", "b", "late", "well");
        expect("two", "elsewhere");
        pass(ofMinutes(4), "b", "late", "well");
        pass(ofMinutes(30), "late", "well");
        pass(ofMinutes(30), "well");

        assertThat(operator.incidents().open())
                .extracting(Incident::streams)
                .containsExactly(List.of("a", "b"), List.of("elsewhere"), List.of("late"));
        assertThat(heard(Alert.Kind.PAGE)).hasSize(3);
    }

    @Test
    void slowStreamOfADeadHostJoinsItsIncidentUnderTheSameAcknowledgement() {
        MemoryTracker tracker = new MemoryTracker();
        configure(settings().tracker(tracker));
        expect("one", "quick");
        streams.expect(Expectation.of("slow", ofHours(1)).on("one"));
        pass(ofMinutes(20));
        operator.incidents().acknowledge(new IncidentId("i1")).orElseThrow();
        pass(ofHours(7));

        assertThat(operator.incidents().open()).singleElement().satisfies(incident -> {
            assertThat(incident.streams()).containsExactly("quick", "slow");
            assertThat(incident.state()).isEqualTo(Incident.State.ACKNOWLEDGED);
        });
        assertThat(heard).hasSize(1);
        assertThat(tracker.markers).isEmpty();
    }

    @Test
    void machineThatSleptGivesAGracePeriodOnce() {
        expect("laptop", "returns");
        expect("server", "dead");
        pass(ofMinutes(12));
        fleet.clock.advance(ofHours(1));

        pass(LIMIT);
        assertThat(heard).isEmpty();
        pass(ofMinutes(10), "returns");
        assertThat(heard).extracting(Alert::title).containsExactly("dead on server went silent");
    }

    @Test
    void watchdogThatSeldomRunsStillPages() {
        expect("one", "build");
        for (int hour = 0; hour < 7; hour++) {
            fleet.clock.advance(ofHours(1));
            watchdog.sweep().orElseThrow();
        }
        assertThat(heard(Alert.Kind.PAGE)).hasSize(1);
    }

    @Test
    void flappingStreamKeepsOneIncidentOpen() {
        expect("one", "build");
        for (int flap = 0; flap < 4; flap++) {
            pass(ofMinutes(20));
            pass(ofMinutes(1), "build");
        }
        streams.beat(Heartbeat.failure("build"));
        pass(ofMinutes(1), "build");
        assertThat(operator.incidents().list()).extracting(Incident::state).containsExactly(Incident.State.OPEN);

        pass(ofMinutes(1), "build");
        assertThat(heard).extracting(Alert::kind).containsExactly(Alert.Kind.PAGE, Alert.Kind.RESOLVED);
        refusal(operator.incidents().acknowledge(new IncidentId("i1")), ErrorCode.TOO_LATE);
    }

    @Test
    void alertsOutlastAReceiverThatIsDownAndAWatchdogThatEnds() {
        List<String> tried = new ArrayList<>();
        List<Alert> other = new ArrayList<>();
        configure(settings().receiver("other", other::add).receiver("test", alert -> {
            tried.add(alert.id());
            throw new IOException("Connection refused");
        }));
        expect("one", "build");
        pass(ofMinutes(20));
        pass(ofMinutes(2), "build");
        assertThat(operator.incidents().undelivered()).hasSize(2);
        assertThat(operator.incidents().lastSweep().orElseThrow().problems())
                .singleElement()
                .asString()
                .contains("Connection refused");

        configure(settings().receiver("other", other::add));
        pass(ofMinutes(2), "build");

        assertThat(heard)
                .isEqualTo(other)
                .extracting(Alert::kind)
                .containsExactly(Alert.Kind.PAGE, Alert.Kind.RESOLVED);
        assertThat(tried).containsOnly(heard.get(0).id());
        assertThat(operator.incidents().undelivered()).isEmpty();
        assertThat(operator.incidents().lastSweep().orElseThrow().problems()).isEmpty();
    }

    @Test
    void issueWhoseRequestArrivesLateIsOpenedOnceAndClosedEvenAfterTheRecovery() {
        List<Runnable> inFlight = new ArrayList<>();
        MemoryTracker tracker = new MemoryTracker() {
            @Override
            public Issue open(String marker, String title, String body, List<String> labels) {
                inFlight.add(() -> super.open(marker, title, body, labels));
                throw new OutcomeUnknownException(marker, "The reply was lost.", null);
            }
        };
        configure(settings().tracker(tracker).issueAfter(ofMinutes(5)));
        expect("one", "build");
        streams.beat(Heartbeat.of("build").withNote("@everyone"));
        pass(ofMinutes(24));
        pass(ofMinutes(3), "build");
        inFlight.forEach(Runnable::run);
        pass(ofMinutes(30), "build");

        assertThat(inFlight).hasSize(1);
        assertThat(tracker.bodies.get(0).lines())
                .filteredOn(line -> line.contains("@everyone"))
                .singleElement()
                .asString()
                .startsWith("    ");
        assertThat(tracker.closed.get("0")).contains("2 good ticks in a row");
        assertThat(operator.incidents().list().get(0).issue()).isEqualTo("issues/0");
    }

    @Test
    void issueWhoseRequestNeverArrivedIsAskedForAgain() {
        MemoryTracker tracker = new MemoryTracker() {
            private boolean dropped;

            @Override
            public Issue open(String marker, String title, String body, List<String> labels) {
                if (!dropped) {
                    dropped = true;
                    throw new OutcomeUnknownException(marker, "The request was lost.", null);
                }
                return super.open(marker, title, body, labels);
            }
        };
        configure(settings().tracker(tracker).issueAfter(ofMinutes(5)));
        expect("one", "build");
        pass(ofHours(1));

        assertThat(tracker.markers).hasSize(1);
    }

    @Test
    void digestCountsTheDayAndComesEvenWithNothingToSay() {
        watchdog.sweep().orElseThrow();
        fleet.clock.advance(ofHours(8).minusMinutes(2));
        pass(ofMinutes(3));
        assertThat(heard).singleElement().extracting(Alert::at).isEqualTo(Instant.parse("2030-01-01T08:00:00Z"));

        for (int day = 0; day < 2; day++) {
            streams.beat(Heartbeat.failure("build"));
            pass(ofMinutes(3), "build");
            fleet.clock.advance(ofDays(1));
            pass(ofMinutes(2));
        }
        assertThat(heard.subList(1, heard.size()))
                .extracting(Alert::text)
                .containsExactly(
                        "build: ok, 4 ticks, 25.0% failed, streak 3", "build: ok, 4 ticks, 25.0% failed, streak 3");
    }

    @Test
    void oneOfSeveralWatchdogsActsAndAnotherTakesOver() {
        Watchdog spare = fleet.agent("spare").watchdog(settings().build());
        pass(ofMinutes(1));
        refusal(spare.sweep(), ErrorCode.HELD);

        fleet.clock.advance(ofMinutes(11));
        assertThat(operator.incidents().lastSweep().orElseThrow().overdue()).isTrue();
        spare.sweep().orElseThrow();
        refusal(watchdog.sweep(), ErrorCode.HELD);
        assertThat(operator.incidents().lastSweep())
                .contains(new LastSweep("spare", fleet.clock.instant(), false, List.of()));
    }

    @Test
    void startedWatchdogSweepsUntilItIsClosed() throws Exception {
        BlockingQueue<Outcome<Sweep>> sweeps = new LinkedBlockingQueue<>();
        configure(settings().interval(Duration.ofMillis(1)));
        watchdog.start(sweeps::add);
        assertThat(List.of(sweeps.take(), sweeps.take())).allMatch(Outcome::isOk);
        watchdog.close();

        fleet.agent("next").watchdog(WatchdogSettings.DEFAULT).sweep().orElseThrow();
    }

    @Test
    void retentionRemovesWhatHasFinishedAndKeepsWhatIsLive() {
        configure(WatchdogSettings.builder());
        expect("one", "recovers");
        expect("two", "dead");
        streams.beat("unexpected");
        pass(ofMinutes(20));
        pass(ofMinutes(2), "recovers");
        streams.forget("recovers");
        fleet.clock.advance(ofDays(29));
        assertThat(watchdog.sweep().orElseThrow().trimmed()).isZero();
        assertThat(operator.incidents().list()).hasSize(2);

        fleet.clock.advance(ofDays(2));
        assertThat(watchdog.sweep().orElseThrow().trimmed()).isPositive();
        assertThat(fleet.events("Heartbeat")).isEmpty();
        assertThat(operator.incidents().list()).extracting(Incident::host).containsExactly("two");
        assertThat(streams.list()).extracting(StreamStatus::stream).containsExactly("dead");
        assertThat(operator.incidents().undelivered()).extracting(Alert::kind).containsOnly(Alert.Kind.DIGEST);
    }

    @Test
    void storeWithCostlyWritesRefusesHeartbeatsAndWatchdogsButTakesFlags() throws Exception {
        try (Fleet costly = new Fleet(StoreTraits.DEFAULT.withCostlyWrites())) {
            Agent agent = costly.agent("a");
            assertThatThrownBy(() -> agent.heartbeats().beat("build"))
                    .isInstanceOfSatisfying(
                            NotAppliedException.class, e -> assertThat(e.hint()).contains("file:", "postgresql"));
            fault(() -> agent.heartbeats().expect(Expectation.of("build", LIMIT)), ErrorCode.INVALID);
            fault(() -> agent.watchdog(WatchdogSettings.DEFAULT).start(), ErrorCode.INVALID);
            assertThat(costly.events()).isEmpty();
            assertThat(agent.flags().set("freeze", "on").version()).isOne();
        }
    }
}
