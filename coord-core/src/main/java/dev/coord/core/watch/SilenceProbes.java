package dev.coord.core.watch;

import dev.coord.watch.WatchdogSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Rung 1: how the watchdog's view of one stream's silence moves on. */
final class SilenceProbes {
    private SilenceProbes() {}

    /**
     * Returns the view after one more sweep. A sweep makes at most one probe, however late it comes.
     *
     * <p>After a sleep a stream gets its whole allowance again, since a job that missed its slot reports at the next. It
     * gets that once in each silence, or a watchdog that seldom runs would never page.
     */
    static StreamRecord.Silence judge(
            StreamRecord stream, Instant now, @Nullable Instant wokeAt, WatchdogSettings settings) {
        StreamRecord.Silence silence = stream.silence();
        if (silence.down() || !stream.isOverdue(now)) {
            return silence;
        }
        Instant excusedAt = silence.excusedAt();
        if (excusedAt == null && wokeAt != null && wokeAt.isAfter(stream.silentSince())) {
            return judge(stream.with(new StreamRecord.Silence(wokeAt, null, false)), now, wokeAt, settings);
        }
        StreamRecord.Suspicion suspicion = silence.suspicion();
        if ((excusedAt != null && !stream.isOverdue(excusedAt, now))
                || (suspicion != null && now.isBefore(suspicion.nextProbeAt()))) {
            return silence;
        }
        int probes = suspicion == null ? 0 : suspicion.probes() + 1;
        Instant trippedAt = suspicion == null ? now : suspicion.trippedAt();
        Instant next = now.plus(settings.reprobeBackoff().multipliedBy(1L << probes));
        return new StreamRecord.Silence(
                excusedAt, new StreamRecord.Suspicion(trippedAt, probes, next), probes >= settings.reprobes());
    }
}
