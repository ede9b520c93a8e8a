package dev.coord.runtime.watch;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * When a supervised command counts as hung, and how often it is given another chance.
 *
 * @param silence how long it may give no sign of life
 * @param relaunches how often it is started again before the attempt fails
 * @param backoff the delay before the first relaunch; each further delay is twice the last
 * @param bundles where snapshots are bundled, outside the repository; by default under {@code XDG_STATE_HOME}
 */
public record Supervision(
        Duration silence,
        int relaunches,
        Duration backoff,
        @Nullable Path bundles) {
    private static final int MOST_RELAUNCHES = 16;

    /** Fifteen minutes of silence, and three relaunches, the first after ten seconds. */
    public static final Supervision DEFAULT = new Supervision(Duration.ofMinutes(15), 3, Duration.ofSeconds(10), null);

    public Supervision {
        if (Limits.timeoutNanos(silence) < TimeUnit.MILLISECONDS.toNanos(100)) {
            throw NotAppliedException.invalid(
                    "watchdog.supervise.silence must be at least 100ms.", "Give a time such as 15m.");
        }
        if (relaunches < 0 || relaunches > MOST_RELAUNCHES) {
            throw NotAppliedException.invalid(
                    "watchdog.supervise.relaunches must be between 0 and " + MOST_RELAUNCHES + ".",
                    "Give a number in that range.");
        }
    }

    /** Returns these terms with another longest silence. */
    public Supervision withSilence(Duration longest) {
        return new Supervision(longest, relaunches, backoff, bundles);
    }

    /** Returns these terms with another number of relaunches, and another delay before the first. */
    public Supervision withRelaunches(int most, Duration firstDelay) {
        return new Supervision(silence, most, firstDelay, bundles);
    }

    /** Returns these terms with another directory for the bundles. */
    public Supervision withBundles(Path directory) {
        return new Supervision(silence, relaunches, backoff, directory);
    }
}
