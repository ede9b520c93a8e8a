package dev.coord.testkit.sim;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreTraits;
import dev.coord.spi.store.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store as a fiber reaches it: each call takes time, and has a point before it and a point after it. */
final class SimulatedStore implements Store {
    private static final long CALL_NANOS = 50_000;
    private static final int EVENTS_TO_SEARCH = 12;

    private final Store real;
    private final Scheduler scheduler;
    private final Timeline timeline;
    private final List<Fiber> waiting = new ArrayList<>();
    private long revision;

    SimulatedStore(Store real, Scheduler scheduler, Timeline timeline) {
        this.real = real;
        this.scheduler = scheduler;
        this.timeline = timeline;
        revision = real.read(Read.NOTHING).revision();
    }

    @Override
    public Snapshot read(Read read) {
        return call(read, () -> real.read(read));
    }

    @Override
    public EventPage events(long afterSeq, int limit) {
        return call("reads the log after " + afterSeq, () -> real.events(afterSeq, limit));
    }

    @Override
    public void trim(long throughSeq) {
        call("trims the log through " + throughSeq, () -> {
            real.trim(throughSeq);
            return throughSeq;
        });
    }

    @Override
    public void restore(StoreImage image) {
        call("restores an image", () -> {
            real.restore(image);
            changedTo(image.revision());
            return image;
        });
    }

    @Override
    public List<CommitResult> commit(List<Commit> batch) {
        Move move = send(Point.COMMIT);
        Fault fault = move == null ? null : move.fault();
        if (move != null && fault == Fault.LATE_COMMIT) {
            Life delivery = new Life(Life.NETWORK, 0, 0, () -> {});
            Fiber courier = scheduler.spawn(delivery, "(late)", Fiber.Role.ACTOR, () -> judge(batch));
            courier.readyAt += move.nanos();
        }
        if (fault == Fault.LATE_COMMIT || fault == Fault.LOST_REQUEST) {
            timeline.sent(scheduler.elapsedNanos(), scheduler.current(), batch);
        }
        List<CommitResult> results = fault == null || fault == Fault.LOST_REPLY ? judge(batch) : List.of();
        scheduler.point(Point.REPLY);
        return fault == null && !isCutOff()
                ? results
                : Collections.nCopies(batch.size(), new CommitResult.Unknown("No reply came."));
    }

    @Override
    public StoreTraits traits() {
        return real.traits();
    }

    @Override
    public void awaitChange(long afterRevision, Duration timeout) throws InterruptedException {
        Fiber me = scheduler.current();
        send(Point.READ);
        if (revision <= afterRevision) {
            waiting.add(me);
            scheduler.park(Limits.timeoutNanos(timeout));
            waiting.remove(me);
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    public void close() {}

    /** Returns how far off each expiry is that the newest events name. */
    List<Duration> expiries() {
        Snapshot now = real.read(Read.NOTHING);
        List<Duration> ahead = new ArrayList<>();
        for (StoredEvent stored : real.events(Math.max(0, now.lastSeq() - EVENTS_TO_SEARCH), EVENTS_TO_SEARCH)
                .events()) {
            Timeline.decode(stored)
                    .flatMap(event -> event.text("expiresAt"))
                    .flatMap(SimulatedStore::instant)
                    .map(expiry -> Duration.between(now.now(), expiry).plus(traits().clockSkew()))
                    .filter(left -> !left.isNegative() && left.toDays() < 7)
                    .ifPresent(ahead::add);
        }
        return ahead;
    }

    private <T> T call(Object what, Supplier<T> call) {
        send(Point.READ);
        T answer = call.get();
        timeline.call(scheduler.elapsedNanos(), scheduler.current(), what);
        scheduler.point(Point.REPLY);
        return answer;
    }

    private @Nullable Move send(Point point) {
        Move move = scheduler.point(point);
        scheduler.elapse(CALL_NANOS);
        if (isCutOff() || (move != null && move.fault() == Fault.FAILURE)) {
            throw NotAppliedException.unavailable("The store cannot be reached.", "Try again.", null);
        }
        return move;
    }

    private boolean isCutOff() {
        return scheduler.elapsedNanos() < scheduler.current().life.cutOffUntil;
    }

    private List<CommitResult> judge(List<Commit> batch) {
        List<CommitResult> results = real.commit(batch);
        for (int i = 0; i < batch.size(); i++) {
            timeline.commit(scheduler.elapsedNanos(), scheduler.current(), batch.get(i), results.get(i));
            if (results.get(i) instanceof CommitResult.Applied applied) {
                changedTo(applied.revision());
                for (String event : batch.get(i).events()) {
                    if (!event.contains("Renewed\"")) {
                        scheduler.progress();
                    }
                }
            }
        }
        return results;
    }

    private void changedTo(long newRevision) {
        revision = newRevision;
        waiting.forEach(scheduler::unpark);
    }

    private static Optional<Instant> instant(String text) {
        try {
            return Optional.of(Instant.parse(text));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
