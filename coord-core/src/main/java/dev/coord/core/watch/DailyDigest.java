package dev.coord.core.watch;

import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.core.json.Json;
import dev.coord.watch.Alert;
import dev.coord.watch.StreamStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rung 4: the daily summary, which also shows that the watchdog itself is alive. */
final class DailyDigest {
    private static final Table<Counts> COUNTED = new Table<>("digest", Counts.class);

    /** Keeps the alert within a store's limits; the streams in trouble come first. */
    private static final int MOST_STREAMS = 500;

    /** A stream's counts at the last digest. */
    record Counts(String stream, Instant since, long ticks, long failures) {}

    /** A stream since the last digest. */
    record Line(
            String stream,
            @Nullable String host,
            StreamStatus.State state,
            long ticks,
            long failures,
            double errorRate,
            long streak) {
        String text() {
            return String.format(
                    Locale.ROOT,
                    "%s%s: %s, %s, %.1f%% failed, streak %d",
                    stream,
                    host == null ? "" : " on " + host,
                    Json.word(state),
                    IncidentText.count(ticks, "tick"),
                    100 * errorRate,
                    streak);
        }
    }

    record Data(LocalDate day, int openIncidents, int streamCount, List<Line> streams) {}

    private DailyDigest() {}

    /** Returns the first such time of day after the last digest. */
    static Instant next(Instant last, LocalTime timeOfDay) {
        Instant sameDay =
                LocalDate.ofInstant(last, ZoneOffset.UTC).atTime(timeOfDay).toInstant(ZoneOffset.UTC);
        return sameDay.isAfter(last) ? sameDay : sameDay.plus(Duration.ofDays(1));
    }

    static Alert make(Tx tx, Collection<StreamRecord> streams, int openIncidents) {
        Map<String, Counts> counted = new TreeMap<>();
        tx.scan(COUNTED.under()).forEach(counts -> counted.put(counts.stream, counts));
        List<Line> lines = new ArrayList<>();
        for (StreamRecord stream : streams) {
            StreamStatus status = stream.status(tx.now());
            Optional<Counts> before = Optional.ofNullable(counted.remove(stream.name()))
                    .filter(counts -> counts.since.equals(stream.since()));
            long ticks = status.ticks() - before.map(Counts::ticks).orElse(0L);
            long failures = status.failures() - before.map(Counts::failures).orElse(0L);
            lines.add(new Line(
                    stream.name(),
                    status.host(),
                    status.state(),
                    ticks,
                    failures,
                    (double) failures / Math.max(1, ticks),
                    status.streak()));
            tx.put(
                    COUNTED.at(stream.name()),
                    new Counts(stream.name(), stream.since(), status.ticks(), status.failures()));
        }
        counted.keySet().forEach(forgotten -> tx.delete(COUNTED.at(forgotten)));
        lines.sort(Comparator.comparing(Line::state).reversed());

        LocalDate day = LocalDate.ofInstant(tx.now(), ZoneOffset.UTC);
        long well = lines.stream()
                .filter(line -> line.state == StreamStatus.State.OK)
                .count();
        return new Alert(
                "digest-" + tx.now().toEpochMilli(),
                Alert.Kind.DIGEST,
                tx.now(),
                null,
                "Digest for " + day + ": " + well + " of " + IncidentText.count(lines.size(), "stream") + " ok, "
                        + IncidentText.count(openIncidents, "open incident"),
                lines.isEmpty()
                        ? "No stream has reported, and none is expected."
                        : IncidentText.sample(lines.stream().map(Line::text).toList()),
                Json.plain(new Data(
                        day,
                        openIncidents,
                        lines.size(),
                        lines.stream().limit(MOST_STREAMS).toList())));
    }
}
