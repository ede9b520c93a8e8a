package dev.coord.core.audit;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.engine.Guard;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.spi.store.EventPage;
import dev.coord.watch.Archive;
import dev.coord.watch.ArchivedDay;
import dev.coord.watch.Audit;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The audit API, and the watchdog's daily share of it. */
public final class StoredAudit implements Audit {
    private static final Table<LocalDate> NEXT = new Table<>("audit-next", LocalDate.class);
    private static final Row<Kept> KEPT = new Table<>("audit-kept", Kept.class).at();
    private static final Guard MIDNIGHT = Guard.of("midnight");

    /** Written before each trim: the events after {@code seq} are all those from the day {@code from} on. */
    record Kept(LocalDate from, long seq) {}

    private final Session session;
    private final LogDays log;

    public StoredAudit(Session session) {
        this.session = session;
        this.log = new LogDays(session.engine());
    }

    @Override
    public List<ArchivedDay> compact(Archive archive) {
        List<ArchivedDay> written = new ArrayList<>();
        catchUp(archive, written::add);
        return written.isEmpty() ? List.of(compact(archive, today().minusDays(1))) : List.copyOf(written);
    }

    @Override
    public ArchivedDay compact(Archive archive, LocalDate day) {
        if (day.getYear() < 1970 || day.getYear() > 9999) {
            throw NotAppliedException.invalid(
                    "The day " + day + " is not in the years 1970 to 9999.", "Give one such as 2030-01-31.");
        }
        boolean complete = isOver(day);
        long after = log.lastBefore(day);
        long through = log.lastBefore(day.plusDays(1));
        // Asked after the bounds were found, so that a trim in between cannot pass for a quiet day.
        if (firstWholeDay().filter(day::isBefore).isPresent()) {
            throw NotAppliedException.notFound(
                    "The events of " + day + " were trimmed from the log.",
                    "Read them from the archive that was made before.");
        }
        String file = archive.write(day, log.lines(day, after, through));
        ArchivedDay written = new ArchivedDay(day, file, through - after, complete);
        if (complete && firstMissing(archive).equals(Optional.of(day))) {
            record(archive, written);
        }
        return written;
    }

    /** Writes the finished days that the archive lacks, and tells of each. */
    public void catchUp(Archive archive, Consumer<ArchivedDay> afterEach) {
        LocalDate today = today();
        for (LocalDate day = firstMissing(archive).orElse(today); day.isBefore(today); day = day.plusDays(1)) {
            ArchivedDay written = compact(archive, day);
            if (written.complete()) {
                afterEach.accept(written);
            }
        }
    }

    /** Trims the whole days that ended by {@code cutoff} and are in the archive, if there is one. Returns how many events. */
    public long trim(Instant cutoff, @Nullable Archive archive) {
        LocalDate aged = LogDays.dayOf(cutoff);
        LocalDate from = archive == null
                ? aged
                : firstMissing(archive).filter(aged::isAfter).orElse(aged);
        EventPage oldest = log.oldest();
        if (oldest.events().stream()
                .noneMatch(event -> LogDays.dayOf(event.at()).isBefore(from))) {
            return 0;
        }
        long through = log.lastBefore(from);
        session.update(tx -> {
                    if (tx.get(KEPT).filter(kept -> kept.seq >= through).isEmpty()) {
                        tx.put(KEPT, new Kept(from, through));
                        tx.emit(NewEvent.event("audit", EventKinds.LOG_TRIMMED)
                                .with("through", through)
                                .with("keptFrom", from));
                    }
                    return Outcome.ok(true);
                })
                .orElseThrow();
        session.engine().store().trim(through);
        return through - oldest.trimmedThrough();
    }

    /** A commit stamped before midnight may still be on its way. Once a later one has applied, none is. */
    private boolean isOver(LocalDate day) {
        Instant midnight = LogDays.startOf(day.plusDays(1));
        return session.update(tx -> {
                    boolean over = tx.hasPassed(midnight);
                    if (over) {
                        tx.bump(MIDNIGHT);
                    }
                    return Outcome.ok(over);
                })
                .orElseThrow();
    }

    private void record(Archive archive, ArchivedDay written) {
        session.update(tx -> {
                    if (tx.get(next(archive)).filter(written.day()::isBefore).isEmpty()) {
                        tx.put(next(archive), written.day().plusDays(1));
                        tx.emit(NewEvent.event("audit", EventKinds.DAY_ARCHIVED)
                                .with("day", written.day())
                                .with("file", written.file())
                                .with("events", written.events()));
                    }
                    return Outcome.ok(true);
                })
                .orElseThrow();
    }

    /** Empty for a log that has never had an event. */
    private Optional<LocalDate> firstMissing(Archive archive) {
        Optional<LocalDate> next = session.read(tx -> tx.get(next(archive))).or(this::dayOfOldest);
        return Stream.concat(next.stream(), firstWholeDay().stream()).max(Comparator.naturalOrder());
    }

    /** Empty if nothing was trimmed. A trim that coord did not make may have cut into a day. */
    private Optional<LocalDate> firstWholeDay() {
        long trimmed = log.oldest().trimmedThrough();
        return trimmed == 0
                ? Optional.empty()
                : Optional.of(session.read(tx -> tx.get(KEPT))
                        .filter(kept -> kept.seq >= trimmed)
                        .map(Kept::from)
                        .orElseGet(() -> dayOfOldest().orElseGet(this::today).plusDays(1)));
    }

    private Optional<LocalDate> dayOfOldest() {
        return log.oldest().events().stream().findFirst().map(event -> LogDays.dayOf(event.at()));
    }

    private LocalDate today() {
        return LogDays.dayOf(session.read(Tx::now));
    }

    private static Row<LocalDate> next(Archive archive) {
        return NEXT.at(UUID.nameUUIDFromBytes(archive.name().getBytes(StandardCharsets.UTF_8)));
    }
}
