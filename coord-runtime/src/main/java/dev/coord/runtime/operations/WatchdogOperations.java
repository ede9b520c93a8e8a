package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.READ_ONLY;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;
import static dev.coord.runtime.catalogue.TextTable.cells;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.json.Json;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.runtime.watch.DirectoryArchive;
import dev.coord.watch.Alert;
import dev.coord.watch.Archive;
import dev.coord.watch.ArchivedDay;
import dev.coord.watch.Incident;
import dev.coord.watch.IncidentId;
import dev.coord.watch.Sweep;
import dev.coord.watch.Watchdog;
import dev.coord.watch.WatchdogSettings;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code coord watchdog}, {@code incident} and {@code audit}. */
final class WatchdogOperations {
    static final String OUT = "The directory under which audit/telemetry is written; by default coord's own.";

    record Watch(
            @Param("Sweep once and exit, as from cron.") boolean once,
            @Param(OUT) @Nullable Path out) {}

    record Acknowledge(
            @Param(value = "The incident, such as i7.", form = POSITIONAL)
            IncidentId incident) {}

    record Compact(
            @Param("One day, in UTC; by default the finished days that the archive lacks.") @Nullable
            LocalDate day,

            @Param(OUT) @Nullable Path out) {}

    /** The last sweep, and the incidents that are open after it. It has not {@code acted} if another watchdog does. */
    record Swept(
            boolean acted,
            List<Alert> alerts,
            int delivered,
            List<ArchivedDay> archived,
            long trimmed,
            List<String> problems,
            List<Incident> incidents) {}

    record Listed(List<Incident> incidents, List<Alert> undelivered) {}

    /** The last day that was written, and all of them. */
    record Compacted(LocalDate day, String file, long events, boolean complete, List<ArchivedDay> days) {}

    private WatchdogOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named(
                                "watchdog",
                                "Judge the expected streams, send alerts and archive the log, or stand by while another does.")
                        .answers(Watch.class, WatchdogOperations::watch)
                        .text(swept -> swept.incidents.isEmpty() ? "No incident is open." : table(swept.incidents)),
                Operation.named("incident list", "List the open incidents, and the last closed ones.")
                        .answers(call -> new Listed(
                                call.agent().incidents().list(),
                                call.agent().incidents().undelivered()))
                        .with(READ_ONLY)
                        .text(all -> (all.incidents.isEmpty() ? "There has been no incident." : table(all.incidents))
                                + (all.undelivered.isEmpty()
                                        ? ""
                                        : "\nAlerts that wait for a receiver: " + all.undelivered.size())),
                Operation.named(
                                "incident ack",
                                "Acknowledge an incident, with all its streams, so that it does not escalate.")
                        .does(
                                Acknowledge.class,
                                (call, in) -> call.agent().incidents().acknowledge(in.incident))
                        .text(incident -> table(List.of(incident))),
                Operation.named("audit compact", "Write the log's days to the archive, a file for each.")
                        .answers(Compact.class, WatchdogOperations::compact)
                        .text(done -> TextTable.of(
                                done.days,
                                "",
                                "DAY EVENTS FILE",
                                day -> cells(
                                        day.day() + (day.complete() ? "" : " (so far)"), day.events(), day.file()))));
    }

    static String table(List<Incident> incidents) {
        return TextTable.of(
                incidents,
                "",
                "INCIDENT STATE HOST OPENED STREAMS ISSUE",
                one -> cells(one.id(), one.state(), one.host(), one.openedAt(), one.streams(), one.issue()));
    }

    private static Swept watch(Call call, Watch in) {
        GitAgent agent = call.agent();
        WatchdogSettings.Builder builder = agent.watchdogSettings().toBuilder();
        WatchdogSettings settings = (in.out == null ? builder : builder.archive(new DirectoryArchive(in.out))).build();
        Narrator narrator = new Narrator(call, !settings.receivers().isEmpty());
        try (Watchdog watchdog = agent.watchdog(settings)) {
            if (in.once) {
                narrator.accept(watchdog.sweep());
            } else {
                watchdog.start(narrator);
                call.awaitStop();
            }
            List<Incident> open = agent.incidents().open();
            return Optional.ofNullable(narrator.last)
                    .map(sweep -> new Swept(
                            true,
                            sweep.raised(),
                            sweep.delivered(),
                            sweep.archived(),
                            sweep.trimmed(),
                            sweep.problems(),
                            open))
                    .orElseGet(() -> new Swept(false, List.of(), 0, List.of(), 0, List.of(), open));
        }
    }

    private static Compacted compact(Call call, Compact in) {
        GitAgent agent = call.agent();
        Archive archive = in.out == null ? agent.archive() : new DirectoryArchive(in.out);
        List<ArchivedDay> days = in.day == null
                ? agent.audit().compact(archive)
                : List.of(agent.audit().compact(archive, in.day));
        ArchivedDay last = days.get(days.size() - 1);
        return new Compacted(last.day(), last.file(), last.events(), last.complete(), days);
    }

    /** Tells what each sweep did, and tells of a lasting trouble only once. */
    private static final class Narrator implements Consumer<Outcome<Sweep>> {
        private final Call call;
        private final boolean hasReceivers;
        private volatile @Nullable Sweep last;
        private @Nullable ErrorCode refused;

        Narrator(Call call, boolean hasReceivers) {
            this.call = call;
            this.hasReceivers = hasReceivers;
        }

        @Override
        public void accept(Outcome<Sweep> outcome) {
            outcome.refusal()
                    .filter(reason -> reason.code() != refused)
                    .ifPresent(reason -> call.note("This watchdog stands by. " + reason.message()));
            refused = outcome.refusal().map(Refusal::code).orElse(null);
            outcome.toOptional().ifPresent(this::tell);
        }

        private void tell(Sweep sweep) {
            List<String> told = Optional.ofNullable(last).map(Sweep::problems).orElse(List.of());
            call.progress("Watching; last sweep at " + Json.time(sweep.at()));
            sweep.raised()
                    .forEach(alert -> call.narrate(Json.time(alert.at()) + "  " + alert.title() + "\n"
                            + alert.text().indent(2).stripTrailing()));
            if (!sweep.raised().isEmpty() && !hasReceivers) {
                call.note(
                        "Nobody is told, since coord.yaml names no receiver under alerts. The outbox keeps what was raised.");
            }
            sweep.archived().forEach(day -> call.narrate("Archived " + day.file()));
            sweep.problems().stream().filter(problem -> !told.contains(problem)).forEach(call::note);
            last = sweep;
        }
    }
}
