package dev.coord.core.audit;

import static dev.coord.core.Fleet.fault;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.core.Fleet;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Store;
import dev.coord.testkit.ForwardingStore;
import dev.coord.watch.Archive;
import dev.coord.watch.ArchivedDay;
import dev.coord.watch.Watchdog;
import dev.coord.watch.WatchdogSettings;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AuditTest {
    private static final LocalDate FIRST = LocalDate.parse("2030-01-01");

    @AutoClose
    final Fleet fleet = new Fleet();

    private final Agent agent = fleet.agent("a");
    private final Map<LocalDate, List<String>> days = new TreeMap<>();
    private boolean diskIsFull;
    private final Archive archive = new Archive() {
        @Override
        public String name() {
            return "memory";
        }

        @Override
        public String write(LocalDate day, Iterator<String> lines) {
            if (diskIsFull) {
                throw NotAppliedException.unavailable("The disk is full.", "Make room.", null);
            }
            List<String> all = new ArrayList<>();
            lines.forEachRemaining(all::add);
            days.put(day, all);
            return day.toString();
        }
    };

    private void note(String kind, Duration then) {
        agent.events().append(kind, Map.of());
        fleet.clock.advance(then);
    }

    @Test
    void catchesUpOnMissedDaysAndCutsThemAtMidnight() {
        note("First", Duration.ofDays(1).minusMillis(1));
        note("Last", Duration.ofMillis(1));
        note("Next", Duration.ofDays(2));

        assertThat(agent.audit().compact(archive))
                .extracting(ArchivedDay::events)
                .containsExactly(2L, 1L, 0L);
        List<String> once = days.get(FIRST);
        agent.audit().compact(archive, FIRST);
        assertThat(days.get(FIRST)).isEqualTo(once).isNotSameAs(once);
        assertThat(agent.audit().compact(archive)).extracting(ArchivedDay::day).containsExactly(FIRST.plusDays(2));
        assertThat(fleet.events("DayArchived")).hasSize(3);
    }

    @Test
    void dayThatIsNotOverIsWrittenAndNotRecorded() {
        note("Early", Duration.ofHours(1));
        assertThat(agent.audit().compact(archive, FIRST).complete()).isFalse();
        assertThat(fleet.events()).hasSize(1);

        note("Late", Duration.ofDays(1));
        assertThat(agent.audit().compact(archive)).containsExactly(new ArchivedDay(FIRST, "2030-01-01", 2, true));
    }

    @Test
    void onlyArchivedDaysAreTrimmedAndATrimmedDayNeverReplacesItsArchive() {
        Watchdog watchdog =
                agent.watchdog(WatchdogSettings.builder().archive(archive).build());
        note("Old", Duration.ofDays(40));
        diskIsFull = true;
        assertThat(watchdog.sweep().orElseThrow().problems())
                .singleElement()
                .asString()
                .contains("full");
        assertThat(fleet.events("Old")).hasSize(1);

        diskIsFull = false;
        fleet.clock.advance(Duration.ofHours(1));
        assertThat(watchdog.sweep().orElseThrow().trimmed()).isOne();
        fault(() -> agent.audit().compact(archive, FIRST), ErrorCode.NOT_FOUND);
        assertThat(days.get(FIRST)).singleElement().asString().contains("Old");
    }

    @Test
    void dayWithAGapIsRefused() {
        Stream.of("A", "B", "C").forEach(kind -> note(kind, Duration.ofHours(8)));
        Store holed = new ForwardingStore(fleet.store.connect()) {
            @Override
            public EventPage events(long afterSeq, int limit) {
                EventPage page = super.events(afterSeq, limit);
                return new EventPage(
                        page.events().stream().filter(event -> event.seq() != 2).toList(),
                        page.trimmedThrough(),
                        page.lastSeq());
            }
        };

        assertThat(fault(() -> fleet.open(holed).agent("a").audit().compact(archive), ErrorCode.DAMAGED))
                .contains("event 2");
        assertThat(days).isEmpty();
    }
}
