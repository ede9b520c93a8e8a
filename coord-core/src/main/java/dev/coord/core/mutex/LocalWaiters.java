package dev.coord.core.mutex;

import dev.coord.core.engine.Signal;
import dev.coord.spi.Platform;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lets a few threads of this process wait in the store for each mutex, and keeps the rest here in order. Ten thousand
 * tickets would cost more to keep alive than the mutex is worth.
 */
public final class LocalWaiters {
    static final int IN_THE_STORE = 32;

    private static final class Line {
        int admitted;
        final Set<Signal> waiting = new LinkedHashSet<>();
    }

    private final Platform platform;
    private final Map<String, Line> lines = new HashMap<>();

    public LocalWaiters(Platform platform) {
        this.platform = platform;
    }

    /** Runs {@code body} once it is this thread's turn, or the timeout has run out. */
    <T> T inTurn(String mutex, Duration timeout, Supplier<T> body) {
        Signal turn = new Signal(platform);
        Line line;
        boolean admitted;
        synchronized (this) {
            line = lines.computeIfAbsent(mutex, name -> new Line());
            admitted = line.admitted < IN_THE_STORE;
            if (admitted) {
                line.admitted++;
            } else {
                line.waiting.add(turn);
            }
        }
        try {
            if (!admitted) {
                turn.await(timeout);
            }
            return body.get();
        } finally {
            leave(mutex, line, turn).ifPresent(Signal::raise);
        }
    }

    private synchronized Optional<Signal> leave(String mutex, Line line, Signal turn) {
        if (line.waiting.remove(turn)) {
            return Optional.empty();
        }
        Optional<Signal> next = line.waiting.stream().findFirst();
        if (next.isPresent()) {
            line.waiting.remove(next.get());
        } else if (--line.admitted == 0) {
            lines.remove(mutex);
        }
        return next;
    }
}
