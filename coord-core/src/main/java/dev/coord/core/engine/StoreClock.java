package dev.coord.core.engine;

import dev.coord.Limits;
import dev.coord.spi.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What this process knows of the store's time and log between two calls to it. */
public final class StoreClock {
    /** Clocks that are kept in step differ by less. */
    private static final Duration USUAL_LEAD = Duration.ofMinutes(1);

    /**
     * The store read {@code time} at some moment between the question and the answer.
     *
     * @param askedNanos by the clock that counts sleep, which errs late
     * @param answeredNanos by the monotonic clock, which errs early
     */
    private record Reading(Instant time, long askedNanos, long answeredNanos) {}

    final Platform countingSleep;
    private final Platform platform;
    private final Duration skew;
    private volatile @Nullable Reading last;
    private volatile long lastSeq;

    StoreClock(Platform platform, Duration skew) {
        this.platform = platform;
        this.countingSleep = new SleepCountingPlatform(platform);
        this.skew = skew;
    }

    /** Returns the moment to give to {@link #observe} for a call that begins now. */
    long asking() {
        return countingSleep.nanoTime();
    }

    synchronized void observe(Instant time, long seq, long askedNanos) {
        Reading known = last;
        if (known == null || !time.isBefore(known.time)) {
            last = new Reading(time, askedNanos, platform.nanoTime());
        }
        lastSeq = Math.max(lastSeq, seq);
    }

    long lastSeq() {
        return lastSeq;
    }

    /** Returns a time that the store has reached, if it was heard from within {@code freshness}. */
    Optional<Instant> earliestNow(Duration freshness) {
        Reading known = last;
        long age = known == null ? 0 : platform.nanoTime() - known.answeredNanos;
        return known == null || age > freshness.toNanos()
                ? Optional.empty()
                : Optional.of(known.time.plusMillis(age / 1_000_000));
    }

    /**
     * Returns how far the store's time is ahead of this machine's clock, if that is more than is usual. The store's time
     * never goes back, so after a write under a clock that was fast it stands still until the corrected clock catches up.
     */
    public Optional<ClockLead> unusualLead() {
        return Optional.ofNullable(last)
                .map(known -> Duration.between(platform.wallTime(), known.time))
                .filter(lead -> lead.compareTo(USUAL_LEAD.plus(skew)) > 0)
                .map(ClockLead::new);
    }

    /** Returns how long it is at least until the store reaches {@code time}; negative if it may have. It errs early. */
    public Duration until(Instant time) {
        return until(time, countingSleep.nanoTime());
    }

    private Duration until(Instant time, long nowNanos) {
        Reading known = last;
        return known == null
                ? Duration.ZERO
                : Duration.between(known.time, time).minusMillis(1).minusNanos(nowNanos - known.askedNanos);
    }

    /** Returns when the store may reach {@code time}. Unlike a delay, it holds if this thread is paused before it is used. */
    public Deadline deadlineAt(Instant time) {
        long before = countingSleep.nanoTime();
        return new Deadline(before + Limits.timeoutNanos(until(time, before)), countingSleep);
    }

    /** Returns when {@code delay} will have passed for the store, even if this machine sleeps meanwhile. */
    public Deadline deadlineAfter(Duration delay) {
        return Deadline.after(delay, countingSleep);
    }
}
