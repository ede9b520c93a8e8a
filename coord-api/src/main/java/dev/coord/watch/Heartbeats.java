package dev.coord.watch;

import java.util.List;
import java.util.Optional;

/**
 * The streams of the whole store, and what is expected of them. All times are the store's, so a worker's clock and host
 * play no part in judging it. A store whose writes are costly, such as the Git store, refuses heartbeats, expectations and watchdogs
 * as {@code invalid}.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Heartbeats {
    /** Records a heartbeat, in one commit. The stream need not be expected. */
    Tick beat(Heartbeat heartbeat);

    /** Records a good tick. */
    default Tick beat(String stream) {
        return beat(Heartbeat.of(stream));
    }

    /** Has the watchdog watch a stream. Expecting it again changes its terms, and does not restart its silence. */
    StreamStatus expect(Expectation expectation);

    /** Removes a stream with its expectation and its counts, and returns whether there was one. */
    boolean forget(String stream);

    /** Returns a stream that has reported or is expected. */
    Optional<StreamStatus> find(String stream);

    /** Returns the streams that have reported or are expected, in the order of their names. */
    List<StreamStatus> list();
}
