package dev.coord.core.lease;

import static java.util.Objects.requireNonNull;

import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.core.engine.ActivityLog;
import dev.coord.core.engine.Deadline;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A holder's own view of a grant, and its renewal in the background. Every kind of handle has one. */
public final class GrantKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(GrantKeeper.class);
    private static final int RENEWALS_IN_A_TTL = 3;
    private static final int RETRIES_IN_A_TTL = 20;

    private final Engine engine;
    private final String agent;
    private final String what;
    private final boolean revivable;
    private Instant expiresAt;
    private Duration ttl;
    private boolean ended;
    private @Nullable Refusal loss;
    private @Nullable Runnable renewal;
    private final List<Consumer<Refusal>> listeners = new ArrayList<>(0);
    private Timers.@Nullable Timer nextRenewal;
    private Timers.@Nullable Timer deadline;

    /**
     * @param what names the grant in a message
     * @param revivable whether a renewal can succeed after the deadline, so that only a refusal means a loss
     */
    public GrantKeeper(Session session, Object what, Instant expiresAt, Duration ttl, boolean revivable) {
        this.engine = session.engine();
        this.agent = session.caller().agent();
        this.what = what.toString();
        this.expiresAt = expiresAt;
        this.ttl = ttl;
        this.revivable = revivable;
    }

    /** Returns whether the grant is neither ended, lost nor possibly expired. */
    public synchronized boolean isHeld() {
        return !ended && engine.lostCommits().isEmpty() && timeLeft().compareTo(Duration.ZERO) > 0;
    }

    /** Returns why the grant was lost, if it was. */
    public synchronized Optional<Refusal> loss() {
        return Optional.ofNullable(loss);
    }

    /** Notes a renewal. */
    public void renewed(Instant newExpiry, Duration newTtl) {
        synchronized (this) {
            expiresAt = newExpiry;
            ttl = newTtl;
        }
        plan();
    }

    /** Notes that the grant is gone, and tells the listeners, unless it had already ended. */
    public void lost(Refusal reason) {
        List<Consumer<Refusal>> toTell;
        synchronized (this) {
            if (!end()) {
                return;
            }
            loss = reason;
            toTell = List.copyOf(listeners);
        }
        ActivityLog.lost(agent, what, reason.message());
        toTell.forEach(listener -> listener.accept(reason));
    }

    /** Stops renewing, with no report of a loss. Returns whether this call was the first to end the grant. */
    public synchronized boolean end() {
        cancelTimers();
        boolean first = !ended;
        ended = true;
        return first;
    }

    /**
     * Runs {@code renew} three times a TTL. It must call {@link #renewed}, {@link #lost} or {@link #end}; if it throws,
     * it is soon run again.
     */
    public void keepAlive(Runnable renew, Consumer<Refusal> onLoss) {
        Refusal already;
        synchronized (this) {
            already = loss;
            renewal = renew;
            listeners.add(onLoss);
        }
        if (already != null) {
            onLoss.accept(already);
        }
        plan();
    }

    /** Does the same for {@code atMost}, after which the grant runs out. */
    public void keepAlive(Duration atMost, Runnable renew, Consumer<Refusal> onLoss) {
        Deadline limit = Deadline.after(atMost, engine.platform());
        keepAlive(
                () -> {
                    if (!limit.hasPassed()) {
                        renew.run();
                    }
                },
                onLoss);
    }

    private void plan() {
        Deadline due;
        synchronized (this) {
            if (renewal == null) {
                return;
            }
            due = engine.clock()
                    .deadlineAt(expiresAt.minus(
                            ttl.multipliedBy(RENEWALS_IN_A_TTL - 1).dividedBy(RENEWALS_IN_A_TTL)));
        }
        renewAt(due);
    }

    private void renewAt(Deadline due) {
        Timers.Timer timer = engine.timers().schedule(due, this::renew);
        synchronized (this) {
            if (nextRenewal != null) {
                nextRenewal.cancel();
            }
            nextRenewal = timer;
            if (ended) {
                cancelTimers();
            }
        }
    }

    private void renew() {
        Runnable renew;
        Duration retry;
        synchronized (this) {
            if (ended) {
                return;
            }
            renew = requireNonNull(renewal);
            retry = ttl.dividedBy(RETRIES_IN_A_TTL);
        }
        watchDeadline();
        try {
            renew.run();
        } catch (CoordException e) {
            if (engine.lostCommits().isPresent()) {
                lost(new Refusal(
                        ErrorCode.STALE_TOKEN, what + " is void. " + e.getMessage(), e.hint(), Map.of(), e.remedy()));
            } else if (engine.isOpen()) {
                LOG.warn("{} could not be renewed, and will be tried again: {}", what, e.getMessage());
                renewAt(engine.clock().deadlineAfter(retry));
            }
        }
    }

    /** A renewal can hang in the store, so the deadline has a timer of its own. */
    private void watchDeadline() {
        if (revivable) {
            return;
        }
        Timers.Timer timer = engine.timers().schedule(expiry(), this::checkDeadline);
        synchronized (this) {
            if (deadline != null) {
                deadline.cancel();
            }
            deadline = timer;
        }
    }

    private void checkDeadline() {
        Duration left = timeLeft();
        if (left.isNegative() || left.isZero()) {
            lost(Refusal.of(
                    ErrorCode.STALE_TOKEN,
                    what + " was not renewed before its deadline.",
                    "Stop the work that it guarded, and acquire it again."));
        } else if (isHeld()) {
            watchDeadline();
        }
    }

    private synchronized Duration timeLeft() {
        return engine.clock().until(expiresAt);
    }

    private synchronized Deadline expiry() {
        return engine.clock().deadlineAt(expiresAt);
    }

    private void cancelTimers() {
        Stream.of(nextRenewal, deadline).filter(Objects::nonNull).forEach(Timers.Timer::cancel);
    }
}
