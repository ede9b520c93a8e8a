package dev.coord.core.watch;

import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import dev.coord.watch.Expectation;
import dev.coord.watch.Heartbeat;
import dev.coord.watch.StreamStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a stream. A heartbeat replaces the {@code pulse}, and drops what the watchdog thought of the silence.
 *
 * @param since when the record was made, which tells it from a forgotten one of the same name
 */
record StreamRecord(String name, Instant since, @Nullable Terms terms, Pulse pulse, Silence silence) {
    static final Table<StreamRecord> TABLE = new Table<>("stream", StreamRecord.class);

    /** What is expected, and since when. */
    record Terms(
            Instant since, Duration maxSilence, @Nullable String host) {}

    /** The last heartbeat, and the counts of all. */
    record Pulse(@Nullable Instant at, @Nullable Heartbeat last, long ticks, long failures, long streak) {}

    /**
     * The watchdog's view of the present silence.
     *
     * @param excusedAt when the machine woke from a sleep, from which the silence counts anew
     */
    record Silence(@Nullable Instant excusedAt, @Nullable Suspicion suspicion, boolean down) {
        static final Silence UNNOTICED = new Silence(null, null, false);
    }

    /** An overdue stream on its way through the re-probes. */
    record Suspicion(Instant trippedAt, int probes, Instant nextProbeAt) {}

    static StreamRecord unheard(String name, Instant now) {
        return new StreamRecord(name, now, null, new Pulse(null, null, 0, 0, 0), Silence.UNNOTICED);
    }

    Row<StreamRecord> row() {
        return TABLE.at(name);
    }

    StreamRecord after(Heartbeat heartbeat, Instant now) {
        long streak = heartbeat.failed() ? 0 : streak(now) + 1;
        long failures = pulse.failures + (heartbeat.failed() ? 1 : 0);
        Heartbeat located = new Heartbeat(
                name,
                heartbeat.host() == null ? reportedHost() : heartbeat.host(),
                heartbeat.failed(),
                heartbeat.note());
        return new StreamRecord(
                name, since, terms, new Pulse(now, located, pulse.ticks + 1, failures, streak), Silence.UNNOTICED);
    }

    StreamRecord expecting(Expectation expectation, Instant now) {
        Terms next = new Terms(terms == null ? now : terms.since, expectation.maxSilence(), expectation.host());
        StreamRecord expected = new StreamRecord(name, since, next, pulse, silence);
        return silence.down || expected.isOverdue(now) ? expected : expected.with(Silence.UNNOTICED);
    }

    StreamRecord with(Silence judged) {
        return new StreamRecord(name, since, terms, pulse, judged);
    }

    @Nullable
    String host() {
        return terms != null && terms.host != null ? terms.host : reportedHost();
    }

    /** Returns when it last reported, or was first expected if that is later. */
    Instant silentSince() {
        Instant heard = pulse.at == null ? since : pulse.at;
        return terms != null && terms.since.isAfter(heard) ? terms.since : heard;
    }

    boolean hasReportedAfter(Instant time) {
        return pulse.at != null && pulse.at.isAfter(time);
    }

    boolean isOverdue(Instant now) {
        return isOverdue(silentSince(), now);
    }

    boolean isOverdue(Instant from, Instant now) {
        return terms != null && now.isAfter(from.plus(terms.maxSilence));
    }

    long streak(Instant now) {
        return silence.down || isOverdue(now) ? 0 : pulse.streak;
    }

    StreamStatus status(Instant now) {
        return new StreamStatus(
                name,
                host(),
                state(now),
                terms == null ? null : terms.maxSilence,
                pulse.at,
                pulse.last == null ? null : pulse.last.note(),
                pulse.ticks,
                pulse.failures,
                streak(now));
    }

    private StreamStatus.State state(Instant now) {
        if (silence.down) {
            return StreamStatus.State.DOWN;
        } else if (isOverdue(now)) {
            return StreamStatus.State.SILENT;
        } else if (pulse.last == null) {
            return StreamStatus.State.AWAITED;
        }
        return pulse.last.failed() ? StreamStatus.State.FAILING : StreamStatus.State.OK;
    }

    private @Nullable String reportedHost() {
        return pulse.last == null ? null : pulse.last.host();
    }
}
