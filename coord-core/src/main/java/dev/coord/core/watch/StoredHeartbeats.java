package dev.coord.core.watch;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.watch.Expectation;
import dev.coord.watch.Heartbeat;
import dev.coord.watch.Heartbeats;
import dev.coord.watch.StreamStatus;
import dev.coord.watch.Tick;
import java.util.List;
import java.util.Optional;

/** The heartbeats API, through the commit loop. Streams share no key, so their heartbeats never conflict. */
public final class StoredHeartbeats implements Heartbeats {
    private final Session session;

    public StoredHeartbeats(Session session) {
        this.session = session;
    }

    @Override
    public Tick beat(Heartbeat heartbeat) {
        requireCheapWrites(session);
        return session.request(Request.of("heartbeat", Tick.class, heartbeat), tx -> {
                    StreamRecord stream = orUnheard(tx, heartbeat.stream()).after(heartbeat, tx.now());
                    tx.put(stream.row(), stream);
                    tx.emit(event(EventKinds.HEARTBEAT, stream)
                            .with("failed", heartbeat.failed())
                            .with("note", heartbeat.note()));
                    return Outcome.ok(
                            new Tick(stream.name(), tx.now(), stream.pulse().streak()));
                })
                .orElseThrow();
    }

    @Override
    public StreamStatus expect(Expectation expectation) {
        requireCheapWrites(session);
        return session.request(Request.of("expect", StreamStatus.class, expectation), tx -> {
                    StreamRecord stream = orUnheard(tx, expectation.stream()).expecting(expectation, tx.now());
                    tx.put(stream.row(), stream);
                    tx.emit(event(EventKinds.STREAM_EXPECTED, stream).with("maxSilence", expectation.maxSilence()));
                    return Outcome.ok(stream.status(tx.now()));
                })
                .orElseThrow();
    }

    @Override
    public boolean forget(String name) {
        Row<StreamRecord> row = row(name);
        return session.request(Request.of("stream.forget", Boolean.class, name), tx -> {
                    Optional<StreamRecord> stream = tx.get(row);
                    stream.ifPresent(known -> forget(tx, known));
                    return Outcome.ok(stream.isPresent());
                })
                .orElseThrow();
    }

    @Override
    public Optional<StreamStatus> find(String name) {
        Row<StreamRecord> row = row(name);
        return session.read(tx -> tx.get(row).map(stream -> stream.status(tx.now())));
    }

    @Override
    public List<StreamStatus> list() {
        return session.read(StoredHeartbeats::list);
    }

    /** Returns the streams, for a view that reads much at once. */
    public static List<StreamStatus> list(Tx tx) {
        return tx.scan(StreamRecord.TABLE.under()).stream()
                .map(stream -> stream.status(tx.now()))
                .toList();
    }

    static void forget(Tx tx, StreamRecord stream) {
        tx.delete(stream.row());
        tx.emit(event(EventKinds.STREAM_FORGOTTEN, stream));
    }

    static void requireCheapWrites(Session session) {
        if (!session.engine().store().traits().cheapWrites()) {
            throw NotAppliedException.invalid(
                    "This store cannot take heartbeats or a watchdog, since its writes are costly: on the Git store each would be a commit.",
                    "Keep heartbeats in the file store (--store file:DIR), or for several machines in PostgreSQL (--store jdbc:postgresql://HOST/DB).");
        }
    }

    private static StreamRecord orUnheard(Tx tx, String name) {
        return tx.get(row(name)).orElseGet(() -> StreamRecord.unheard(name, tx.now()));
    }

    private static Row<StreamRecord> row(String name) {
        return StreamRecord.TABLE.at(Limits.name("stream name", name));
    }

    private static NewEvent event(String kind, StreamRecord stream) {
        return NewEvent.event("heartbeat", kind).with("stream", stream.name()).with("host", stream.host());
    }
}
