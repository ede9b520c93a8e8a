package dev.coord.core.watch;

import dev.coord.Durations;
import dev.coord.Limits;
import dev.coord.core.json.Json;
import dev.coord.watch.Alert;
import dev.coord.watch.StreamStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What people are told of an incident. */
record IncidentText(IncidentRecord incident, Map<String, StreamRecord> streams, Instant now) {
    private static final int MOST_LINES = 40;

    /** Returns the first lines of a list, and a last one for the rest. */
    static String sample(List<String> lines) {
        String shown = lines.stream().limit(MOST_LINES).collect(Collectors.joining("\n"));
        return lines.size() > MOST_LINES ? shown + "\nand " + (lines.size() - MOST_LINES) + " more" : shown;
    }

    static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }

    Alert page() {
        List<String> others = streams.values().stream()
                .filter(stream -> incident.host() != null && incident.host().equals(stream.host()))
                .filter(stream -> stream.isOverdue(now) && !incident.streams().contains(stream.name()))
                .map(StreamRecord::name)
                .toList();
        String text = lines(incident.streams(), this::silence)
                + (others.isEmpty() ? "" : "\nAlso silent on this host:\n" + lines(others, this::silence))
                + "\nAcknowledge with: coord incident ack " + incident.id();
        return alert(Alert.Kind.PAGE, subject() + " went silent", text);
    }

    /** Returns Markdown that shows text as it is, so that a name or a note mentions nobody and links to nothing. */
    static String verbatim(String text) {
        return text.indent(4);
    }

    IssueEscalation.Draft issue() {
        String body = "Incident " + incident.id() + " opened at " + Json.time(incident.openedAt())
                + ", and nobody has acknowledged it.\n\n" + verbatim(lines(incident.streams(), this::silence))
                + "\nThis issue closes itself when the streams have recovered.";
        return new IssueEscalation.Draft(
                incident.id(), uniqueName(), now, "[FLEET-DOWN] " + subject() + " went silent", body);
    }

    Alert receipt() {
        String text =
                "Incident " + incident.id() + " opened at " + Json.time(incident.openedAt()) + ", and closed after "
                        + Durations.roughly(Duration.between(incident.openedAt(), now)) + ".\n"
                        + lines(incident.streams(), this::recovery);
        return alert(Alert.Kind.RESOLVED, "Resolved: " + subject(), text);
    }

    private String subject() {
        List<String> names = incident.streams();
        return (names.size() == 1 ? names.get(0) : count(names.size(), "stream"))
                + (incident.host() == null ? "" : " on " + incident.host());
    }

    private String lines(List<String> names, Function<StreamStatus, String> describe) {
        return sample(names.stream()
                .map(name -> name + ": "
                        + Optional.ofNullable(streams.get(name))
                                .filter(stream -> stream.terms() != null)
                                .map(stream -> describe.apply(stream.status(now)))
                                .orElse("no longer expected"))
                .toList());
    }

    private String silence(StreamStatus stream) {
        Instant last = stream.lastTickAt();
        return (last == null
                        ? "never reported"
                        : "last heard " + Durations.roughly(Duration.between(last, now)) + " ago")
                + ", limit " + Durations.format(Objects.requireNonNull(stream.maxSilence()))
                + (stream.note() == null ? "" : ", last note " + Limits.quote(stream.note()));
    }

    private String recovery(StreamStatus stream) {
        return count(stream.streak(), "good tick") + " in a row, the last at "
                + Json.time(Objects.requireNonNull(stream.lastTickAt()));
    }

    /** The time keeps it apart from the incidents of other stores with the same receiver or tracker. */
    private String uniqueName() {
        return incident.id() + "-" + incident.openedAt().toEpochMilli();
    }

    private Alert alert(Alert.Kind kind, String title, String text) {
        return new Alert(
                uniqueName() + "-" + Json.word(kind),
                kind,
                now,
                incident.id(),
                title,
                text,
                Json.plain(incident.toIncident()));
    }
}
