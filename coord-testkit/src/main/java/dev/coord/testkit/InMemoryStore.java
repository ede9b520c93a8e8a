package dev.coord.testkit;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoreTraits;
import dev.coord.spi.store.StoredEvent;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A store that lives in memory. It passes the store contract, and is the model that the contract compares other stores
 * with. An instance is one client of its data; {@link #connect()} gives another, as a second process would have.
 */
public final class InMemoryStore implements Store {
    private final Data data;
    private volatile boolean closed;

    /** The {@link Data#advances} that the last wait saw, so that an advance just before a wait still ends it. */
    private long advancesSeen;

    /** Creates an empty store on the system's clock. */
    public InMemoryStore() {
        this(InstantSource.system());
    }

    /** Creates an empty store on a clock. Each advance of a {@link ManualClock} makes {@link #awaitChange} return. */
    public InMemoryStore(InstantSource clock) {
        this(clock, StoreTraits.DEFAULT.withoutDurability());
    }

    /** Creates an empty store that declares these traits, and enforces their limits. */
    public InMemoryStore(InstantSource clock, StoreTraits traits) {
        this(new Data(clock, traits));
        if (clock instanceof ManualClock manual) {
            manual.onAdvance(data::clockAdvanced);
        }
    }

    private InMemoryStore(Data data) {
        this.data = data;
        synchronized (data) {
            advancesSeen = data.advances;
        }
    }

    /** Returns another client of the same data, even if this one is closed. Closing one leaves the others alone. */
    public InMemoryStore connect() {
        return new InMemoryStore(data);
    }

    @Override
    public Snapshot read(Read read) {
        synchronized (data) {
            requireOpen();
            return data.state.read(read, data.clock.instant());
        }
    }

    @Override
    public List<CommitResult> commit(List<Commit> batch) {
        synchronized (data) {
            requireOpen();
            data.notifyAll();
            return data.state.commit(batch, data.traits, data.clock.instant(), data.log::add);
        }
    }

    @Override
    public EventPage events(long afterSeq, int limit) {
        synchronized (data) {
            requireOpen();
            long trimmed = data.state.trimmedThrough();
            int from = (int) Math.min(data.log.size(), Math.max(afterSeq, trimmed) - trimmed);
            int to = from + Math.min(limit, data.log.size() - from);
            return new EventPage(data.log.subList(from, to), trimmed, data.state.lastSeq());
        }
    }

    @Override
    public void trim(long throughSeq) {
        synchronized (data) {
            requireOpen();
            long before = data.state.trimmedThrough();
            data.state.trim(throughSeq);
            data.log.subList(0, (int) (data.state.trimmedThrough() - before)).clear();
        }
    }

    @Override
    public void restore(StoreImage image) {
        synchronized (data) {
            requireOpen();
            data.state.requireEmpty();
            StoreState state = new StoreState(image);
            state.timeAt(data.state.time());
            List<StoredEvent> log = new ArrayList<>();
            image.forEachEvent(log::add);
            data.state = state;
            data.log = log;
            data.notifyAll();
        }
    }

    @Override
    public StoreTraits traits() {
        return data.traits;
    }

    @Override
    public void awaitChange(long afterRevision, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + Limits.timeoutNanos(timeout);
        synchronized (data) {
            requireOpen();
            long seen = advancesSeen;
            while (!closed
                    && data.state.revision() <= afterRevision
                    && seen == data.advances
                    && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(data, deadline - System.nanoTime());
            }
            advancesSeen = data.advances;
        }
    }

    @Override
    public void close() {
        synchronized (data) {
            closed = true;
            data.notifyAll();
        }
    }

    private void requireOpen() {
        if (closed) {
            throw NotAppliedException.unavailable("The store is closed.", "Open it again.", null);
        }
    }

    /** What all clients share, guarded by its own monitor. */
    private static final class Data {
        final InstantSource clock;
        final StoreTraits traits;
        StoreState state = new StoreState();
        List<StoredEvent> log = new ArrayList<>();
        long advances;

        Data(InstantSource clock, StoreTraits traits) {
            this.clock = clock;
            this.traits = traits;
        }

        synchronized void clockAdvanced() {
            advances++;
            notifyAll();
        }
    }
}
