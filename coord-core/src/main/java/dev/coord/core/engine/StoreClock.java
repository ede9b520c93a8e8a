package dev.coord.core.engine;

import dev.coord.Limits;
import dev.coord.spi.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What this process knows of the store's time and log between two calls to it. */
public final class StoreClock {
    /** The store read {@code time} at some moment between {@code askedNanos} and {@code answeredNanos}. */
    private record Reading(Instant time, long askedNanos, long answeredNanos) {}

    private final Platform platform;
    private volatile @Nullable Reading last;
    private volatile long lastSeq;

    StoreClock(Platform platform) {
        this.platform = platform;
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

    /** Returns how long it is at least until the store reaches {@code time}; negative if it may have. It errs early. */
    public Duration until(Instant time) {
        return until(time, platform.nanoTime());
    }

    private Duration until(Instant time, long nowNanos) {
        Reading known = last;
        return known == null
                ? Duration.ZERO
                : Duration.between(known.time, time).minusMillis(1).minusNanos(nowNanos - known.askedNanos);
    }

    /** Returns when the store may reach {@code time}. Unlike a delay, it holds if this thread is paused before it is used. */
    public Deadline deadlineAt(Instant time) {
        long before = platform.nanoTime();
        return new Deadline(before + Limits.timeoutNanos(until(time, before)), platform);
    }
}
