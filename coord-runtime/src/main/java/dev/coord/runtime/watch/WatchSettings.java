package dev.coord.runtime.watch;

import dev.coord.Limits;
import dev.coord.watch.WatchdogSettings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The {@code watchdog} and {@code alerts} sections of the settings.
 *
 * @param watchdog the thresholds; a receiver, tracker or archive in it takes the place of the one that the rest would make
 * @param alerts where alerts go, by name
 * @param opensIssues whether a neglected incident gets an issue, where the settings name a forge
 * @param archives whether the watchdog archives each day, and so trims only what is archived
 * @param archiveDirectory by default coord's own; relative to the repository's root
 */
public record WatchSettings(
        WatchdogSettings watchdog,
        Map<String, AlertRoute> alerts,
        boolean opensIssues,
        boolean archives,
        @Nullable Path archiveDirectory,
        Supervision supervision) {
    /** The usual thresholds, with an archive and no alerts. */
    public static final WatchSettings DEFAULT =
            new WatchSettings(WatchdogSettings.DEFAULT, Map.of(), true, true, null, Supervision.DEFAULT);

    public WatchSettings {
        alerts.keySet().forEach(name -> Limits.name("receiver's name", name));
        alerts = Collections.unmodifiableMap(new LinkedHashMap<>(alerts));
    }

    /** Returns these settings with other thresholds, or with a listener among the receivers. */
    public WatchSettings withWatchdog(UnaryOperator<WatchdogSettings.Builder> change) {
        return new WatchSettings(
                change.apply(watchdog.toBuilder()).build(),
                alerts,
                opensIssues,
                archives,
                archiveDirectory,
                supervision);
    }

    /** Returns these settings with one more place for alerts. */
    public WatchSettings withAlerts(String name, AlertRoute route) {
        Map<String, AlertRoute> more = new LinkedHashMap<>(alerts);
        more.put(name, route);
        return new WatchSettings(watchdog, more, opensIssues, archives, archiveDirectory, supervision);
    }

    /** Returns these settings with other terms for a supervised command. */
    public WatchSettings withSupervision(Supervision terms) {
        return new WatchSettings(watchdog, alerts, opensIssues, archives, archiveDirectory, terms);
    }

    /** Returns these settings with no issue for a neglected incident. */
    public WatchSettings withoutIssues() {
        return new WatchSettings(watchdog, alerts, false, archives, archiveDirectory, supervision);
    }

    /** Returns these settings with the days archived under another directory. */
    public WatchSettings withArchive(Path directory) {
        return new WatchSettings(watchdog, alerts, opensIssues, true, directory, supervision);
    }

    /** Returns these settings with old events trimmed and not archived. */
    public WatchSettings withoutArchive() {
        return new WatchSettings(watchdog, alerts, opensIssues, false, archiveDirectory, supervision);
    }
}
