package dev.coord.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.CoordException;
import dev.coord.Coordinator;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Session;
import dev.coord.event.Event;
import dev.coord.event.EventLog;
import dev.coord.event.EventQuery;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreTraits;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Coordinators on one in-memory store and one manual clock, as if each were a process. It closes them after the test. */
public final class Fleet implements AutoCloseable {
    public static final Duration TTL = Duration.ofMinutes(30);
    public static final Duration AMPLE = Duration.ofDays(30);

    public final ManualClock clock = new ManualClock();
    public final InMemoryStore store;
    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();

    public Fleet() {
        this(StoreTraits.DEFAULT);
    }

    public Fleet(StoreTraits traits) {
        store = new InMemoryStore(clock, traits);
    }

    public Agent agent(String name) {
        return open(store.connect()).agent(name);
    }

    public Coordinator open(Store client) {
        return closeLater(Coord.builder(client).platform(clock.platform()).open());
    }

    public Session session(String name) {
        return closeLater(new Engine(store.connect(), clock.platform(), Duration.ofSeconds(30)))
                .session(name);
    }

    public <T extends AutoCloseable> T closeLater(T closeable) {
        opened.add(closeable);
        return closeable;
    }

    public List<Event> events(String... kinds) {
        return agent("reader").events().read(EventQuery.all().kinds(kinds));
    }

    /** Returns once the log has this many events of a kind. */
    public void awaitEvents(String kind, int count) {
        EventLog log = agent("reader").events();
        long cursor = 0;
        for (int i = 0; i < count; i++) {
            cursor = log.await(EventQuery.all().kinds(kind).after(cursor).limit(1), AMPLE)
                    .get(0)
                    .seq();
        }
    }

    public static <T> CompletableFuture<T> inBackground(Supplier<T> body) {
        return CompletableFuture.supplyAsync(body, task -> new Thread(task).start());
    }

    public static Refusal refusal(Outcome<?> outcome, ErrorCode code) {
        assertThat(outcome.refusal().map(Refusal::code)).as(outcome.toString()).contains(code);
        return outcome.refusal().orElseThrow();
    }

    public static String fault(Runnable call, ErrorCode code) {
        CoordException fault = org.assertj.core.api.Assertions.catchThrowableOfType(CoordException.class, call::run);
        assertThat(fault).isNotNull();
        assertThat(fault.code()).as(fault.toString()).isEqualTo(code);
        return fault.getMessage();
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable closeable : opened) {
            closeable.close();
        }
    }
}
