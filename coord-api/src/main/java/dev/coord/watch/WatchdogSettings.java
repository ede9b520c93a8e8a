package dev.coord.watch;

import dev.coord.Durations;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.time.Duration;
import java.time.LocalTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A watchdog's thresholds, and whom it tells.
 *
 * @param interval the time between the sweeps of a running watchdog
 * @param wakeGap a longer time with no sweep is taken for a machine's sleep, and earns the streams a grace period
 * @param reprobes how often an overdue stream is looked at again before it is down
 * @param reprobeBackoff the delay before the first of those looks; each further delay is twice the last
 * @param groupWindow streams of one host that trip within this time share an incident
 * @param issueAfter how long an incident may go unacknowledged before it gets an issue
 * @param recoveryTicks the good ticks in a row that each stream needs for its incident to close
 * @param digestAt the digest's time of day, in UTC
 * @param retention how long events, closed incidents and other finished records are kept; at least a day
 * @param receivers by name; the outbox remembers which names have taken an alert
 * @param tracker where a neglected incident gets its issue
 * @param archive if there is one, only the events that are in it are trimmed
 */
public record WatchdogSettings(
        Duration interval,
        Duration wakeGap,
        int reprobes,
        Duration reprobeBackoff,
        Duration groupWindow,
        Duration issueAfter,
        int recoveryTicks,
        LocalTime digestAt,
        Duration retention,
        Map<String, AlertReceiver> receivers,
        @Nullable IssueTracker tracker,
        @Nullable Archive archive) {
    private static final int MOST_REPROBES = 16;

    /** The usual thresholds, with no receiver, tracker or archive. */
    public static final WatchdogSettings DEFAULT = new WatchdogSettings(
            Duration.ofSeconds(30),
            Duration.ofMinutes(10),
            3,
            Duration.ofSeconds(30),
            Duration.ofMinutes(5),
            Duration.ofHours(6),
            2,
            LocalTime.of(8, 0),
            Duration.ofDays(30),
            Map.of(),
            null,
            null);

    public WatchdogSettings {
        requirePositive("watchdog.interval", interval);
        requirePositive("watchdog.wake_gap", wakeGap);
        requirePositive("watchdog.reprobe_backoff", reprobeBackoff);
        requirePositive("watchdog.group_window", groupWindow);
        requirePositive("watchdog.issue_after", issueAfter);
        requirePositive("watchdog.retention", retention);
        require(wakeGap.compareTo(interval) > 0, "watchdog.wake_gap must be longer than watchdog.interval.");
        require(
                reprobes >= 0 && reprobes <= MOST_REPROBES,
                "watchdog.reprobes must be between 0 and " + MOST_REPROBES + ".");
        require(recoveryTicks >= 1, "watchdog.recovery_ticks must be at least 1.");
        require(
                retention.toDays() >= 1,
                "watchdog.retention must be at least 1d, since the log answers repeated requests for that long.");
        receivers.keySet().forEach(name -> Limits.name("receiver's name", name));
        receivers = Collections.unmodifiableMap(new LinkedHashMap<>(receivers));
    }

    /** Starts from the usual settings. */
    public static Builder builder() {
        return DEFAULT.toBuilder();
    }

    /** Starts from these settings. */
    public Builder toBuilder() {
        return new Builder(this);
    }

    static void requirePositive(String what, Duration duration) {
        require(
                duration.compareTo(Duration.ofMillis(1)) >= 0 && duration.compareTo(Limits.LONGEST) <= 0,
                what + " must be between 1ms and " + Durations.format(Limits.LONGEST) + ".");
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw NotAppliedException.invalid(message, "Give a value in that range.");
        }
    }

    /** Collects settings. Each method sets the component of its name. */
    public static final class Builder {
        private final Map<String, AlertReceiver> receivers;
        private Duration interval;
        private Duration wakeGap;
        private int reprobes;
        private Duration reprobeBackoff;
        private Duration groupWindow;
        private Duration issueAfter;
        private int recoveryTicks;
        private LocalTime digestAt;
        private Duration retention;
        private @Nullable IssueTracker tracker;
        private @Nullable Archive archive;

        private Builder(WatchdogSettings from) {
            receivers = new LinkedHashMap<>(from.receivers);
            interval = from.interval;
            wakeGap = from.wakeGap;
            reprobes = from.reprobes;
            reprobeBackoff = from.reprobeBackoff;
            groupWindow = from.groupWindow;
            issueAfter = from.issueAfter;
            recoveryTicks = from.recoveryTicks;
            digestAt = from.digestAt;
            retention = from.retention;
            tracker = from.tracker;
            archive = from.archive;
        }

        /** 30 seconds by default. */
        public Builder interval(Duration value) {
            interval = value;
            return this;
        }

        /** 10 minutes by default. */
        public Builder wakeGap(Duration value) {
            wakeGap = value;
            return this;
        }

        /** 3 by default. */
        public Builder reprobes(int value) {
            reprobes = value;
            return this;
        }

        /** 30 seconds by default. */
        public Builder reprobeBackoff(Duration value) {
            reprobeBackoff = value;
            return this;
        }

        /** 5 minutes by default. */
        public Builder groupWindow(Duration value) {
            groupWindow = value;
            return this;
        }

        /** 6 hours by default. */
        public Builder issueAfter(Duration value) {
            issueAfter = value;
            return this;
        }

        /** 2 by default. */
        public Builder recoveryTicks(int value) {
            recoveryTicks = value;
            return this;
        }

        /** 08:00 by default. */
        public Builder digestAt(LocalTime value) {
            digestAt = value;
            return this;
        }

        /** 30 days by default. */
        public Builder retention(Duration value) {
            retention = value;
            return this;
        }

        /** None by default. */
        public Builder tracker(IssueTracker value) {
            tracker = value;
            return this;
        }

        /** None by default. */
        public Builder archive(Archive value) {
            archive = value;
            return this;
        }

        /** Adds a receiver, or replaces the one of this name. */
        public Builder receiver(String name, AlertReceiver receiver) {
            receivers.put(name, receiver);
            return this;
        }

        /** Checks the settings and returns them. */
        public WatchdogSettings build() {
            return new WatchdogSettings(
                    interval,
                    wakeGap,
                    reprobes,
                    reprobeBackoff,
                    groupWindow,
                    issueAfter,
                    recoveryTicks,
                    digestAt,
                    retention,
                    receivers,
                    tracker,
                    archive);
        }
    }
}
