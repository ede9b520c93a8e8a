package dev.coord.watch;

import dev.coord.Outcome;
import java.util.function.Consumer;

/**
 * Judges the expected streams, pages, escalates, sends the daily digest, and archives and trims the log. All its state is
 * in the store, so it may crash at any point, or run for one sweep at a time. Any number may run: the one that holds the
 * role acts, and the others stand by.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Watchdog extends AutoCloseable {
    /**
     * Does all that is due, on the caller's thread, and keeps the role until it is closed or stops sweeping. Refused
     * with {@code held} while another watchdog acts, and with {@code stale-token} if one took over during the sweep. Only
     * one thread may sweep at a time.
     */
    Outcome<Sweep> sweep();

    /**
     * Sweeps on a thread of its own, through outages of the store, until it or its coordinator is closed.
     *
     * @param afterEach told of each sweep's outcome, a fault as a refusal with its code
     * @return this watchdog
     */
    Watchdog start(Consumer<Outcome<Sweep>> afterEach);

    /** Does what {@link #start(Consumer)} does, with no listener. */
    default Watchdog start() {
        return start(sweep -> {});
    }

    /** Stops sweeping and gives up the role. Closing twice is harmless. */
    @Override
    void close();
}
