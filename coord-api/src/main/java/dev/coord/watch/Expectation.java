package dev.coord.watch;

import dev.coord.Limits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * That a stream reports.
 *
 * @param maxSilence how long it may be silent, counted from its last heartbeat or from when it was first expected
 * @param host where it runs; by default where its last heartbeat came from
 */
public record Expectation(
        String stream, Duration maxSilence, @Nullable String host) {
    public Expectation {
        Limits.name("stream name", stream);
        WatchdogSettings.requirePositive("The longest silence", maxSilence);
        if (host != null) {
            Limits.name("host name", host);
        }
    }

    /** Expects a stream, wherever it runs. */
    public static Expectation of(String stream, Duration maxSilence) {
        return new Expectation(stream, maxSilence, null);
    }

    /** Returns this expectation of a stream on a host. */
    public Expectation on(String newHost) {
        return new Expectation(stream, maxSilence, newHost);
    }
}
