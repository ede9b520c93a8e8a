package dev.coord.core.event;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.core.engine.Background;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Signal;
import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.event.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A subscription's thread. */
final class SubscriptionThread implements Subscription {
    private static final Logger LOG = LoggerFactory.getLogger(SubscriptionThread.class);
    private static final Duration WHILE_UNAVAILABLE = Duration.ofSeconds(1);

    private final Engine engine;
    private final LogCursor log;
    private final Consumer<Event> listener;
    private final Signal closed;
    private final Background.Job job;
    private int toDeliver;
    private volatile long cursor;
    private volatile @Nullable RuntimeException failure;

    SubscriptionThread(Engine engine, EventQuery query, Consumer<Event> listener) {
        this.engine = engine;
        this.log = new LogCursor(engine, query);
        this.listener = listener;
        this.closed = new Signal(engine.platform());
        this.toDeliver = query.limit();
        this.cursor = log.position();
        this.job = engine.background().start("coord-subscription", this::follow);
    }

    @Override
    public long cursor() {
        return cursor;
    }

    @Override
    public Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public void close() {
        closed.raise();
        job.stop();
    }

    private void follow() {
        try {
            while (isWanted()) {
                for (Event event : awaitPage()) {
                    if (!isWanted()) {
                        return;
                    }
                    listener.accept(event);
                    cursor = event.seq();
                    toDeliver--;
                }
                cursor = log.position();
            }
        } catch (RuntimeException e) {
            if (isWanted()) {
                LOG.warn("A subscription ended at event {}", cursor, e);
                failure = e;
            }
        }
    }

    private List<Event> awaitPage() {
        try {
            log.awaitMore(Limits.LONGEST);
            return log.nextPage();
        } catch (NotAppliedException e) {
            if (e.code() != ErrorCode.UNAVAILABLE) {
                throw e;
            }
            closed.await(WHILE_UNAVAILABLE);
            return List.of();
        }
    }

    private boolean isWanted() {
        return toDeliver > 0 && !closed.isRaised() && engine.isOpen();
    }
}
