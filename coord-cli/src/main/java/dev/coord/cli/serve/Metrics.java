package dev.coord.cli.serve;

import dev.coord.core.json.Json;
import dev.coord.queue.QueueStatus;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.overview.FleetStatus;
import dev.coord.task.TaskState;
import dev.coord.watch.Incident;
import dev.coord.watch.StreamStatus;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;

/** The fleet in Prometheus's text format. All of it is read from the store, so every server of a fleet gives the same. */
final class Metrics {
    static final String TYPE = "text/plain; version=0.0.4";

    private final StringBuilder text = new StringBuilder();
    private String name = "";

    private Metrics() {}

    static String of(GitAgent agent) {
        FleetStatus fleet = agent.overview().glance();
        Metrics metrics = new Metrics();
        metrics.work(fleet);
        metrics.streams(fleet);
        metrics.family("incidents", "Incidents that are not closed.");
        for (Incident.State state : List.of(Incident.State.OPEN, Incident.State.ACKNOWLEDGED)) {
            metrics.sample(
                    fleet.incidents().stream()
                            .filter(incident -> incident.state() == state)
                            .count(),
                    "state",
                    Json.word(state));
        }
        metrics.family("alerts_undelivered", "Alerts in the outbox.")
                .sample(agent.incidents().undelivered().size());
        metrics.family("watchdog_up", "Whether a watchdog has swept lately.");
        metrics.sample(fleet.lastSweep() == null || fleet.lastSweep().overdue() ? 0 : 1);
        metrics.family("events_total", "Events ever logged.")
                .sample(agent.events().lastSeq());
        return metrics.text.toString();
    }

    private void work(FleetStatus fleet) {
        family("agents", "Agents that are active.").sample(fleet.agents().size());
        family("claims", "Live claims.").sample(fleet.claims().size());
        family("locks", "Held mutexes, and leases of no task.")
                .sample(fleet.locks().size());
        family("tasks", "Unfinished tasks.");
        for (TaskState state : EnumSet.complementOf(EnumSet.of(TaskState.DONE, TaskState.CANCELLED))) {
            sample(fleet.backlog().getOrDefault(state, 0), "state", Json.word(state));
        }
        QueueStatus queue = fleet.queue();
        if (queue != null) {
            family("queue_entries", "Entries that wait to land.")
                    .sample(queue.open().size());
            family("queue_paused", "Whether the queue is paused.").sample(queue.paused() == null ? 0 : 1);
            family("merger_up", "Whether a merger is live.").sample(queue.merger() == null ? 0 : 1);
        }
    }

    private void streams(FleetStatus fleet) {
        eachStream(
                fleet,
                "stream_up",
                "Whether a stream is within its longest silence.",
                stream -> stream.state() == StreamStatus.State.SILENT || stream.state() == StreamStatus.State.DOWN
                        ? 0
                        : 1);
        eachStream(fleet, "stream_ticks_total", "Heartbeats.", StreamStatus::ticks);
        eachStream(fleet, "stream_failures_total", "Heartbeats that reported a failure.", StreamStatus::failures);
        eachStream(fleet, "stream_streak", "Good ticks in a row.", StreamStatus::streak);
        eachStream(
                fleet,
                "stream_last_tick_timestamp_seconds",
                "When a stream last reported, or 0.",
                stream -> stream.lastTickAt() == null ? 0 : stream.lastTickAt().getEpochSecond());
    }

    private void eachStream(FleetStatus fleet, String family, String help, ToLongFunction<StreamStatus> value) {
        family(family, help);
        fleet.streams()
                .forEach(stream -> sample(
                        value.applyAsLong(stream),
                        "stream",
                        stream.stream(),
                        "host",
                        Objects.requireNonNullElse(stream.host(), "")));
    }

    private Metrics family(String suffix, String help) {
        name = "coord_" + suffix;
        text.append("# HELP " + name + " " + help + "\n# TYPE " + name
                + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
        return this;
    }

    /** A name holds no line break, so only quotes and backslashes need escaping. */
    private void sample(long value, String... labelsAndValues) {
        StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
        for (int i = 0; i < labelsAndValues.length; i += 2) {
            labels.add(labelsAndValues[i] + "=\""
                    + labelsAndValues[i + 1].replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
        }
        text.append(name).append(labels).append(' ').append(value).append('\n');
    }
}
