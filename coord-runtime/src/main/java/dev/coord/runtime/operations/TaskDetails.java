package dev.coord.runtime.operations;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.coord.Durations;
import dev.coord.core.json.Json;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Task;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A task with its attempts, as the doors show it. */
record TaskDetails(@JsonUnwrapped Task shown, List<AttemptRecord> attempts) {
    String text() {
        Map<String, Object> fields = new LinkedHashMap<>(Json.plain(shown));
        if (attempts.stream().anyMatch(attempt -> attempt.rejection() != null)) {
            fields.remove("lastRejection");
        }
        return TextTable.fields(fields)
                + attempts.stream().map(attempt -> "\n\n" + text(attempt)).collect(Collectors.joining());
    }

    private static String text(AttemptRecord attempt) {
        String heading = "Attempt " + attempt.number() + ", by " + attempt.agent() + " at "
                + Json.time(attempt.startedAt()) + ": "
                + (attempt.ending() == null ? "running" : Json.word(attempt.ending()))
                + (attempt.endedAt() == null
                        ? ""
                        : " after " + Durations.roughly(Duration.between(attempt.startedAt(), attempt.endedAt())))
                + (attempt.usage().usd() == null
                        ? ""
                        : String.format(
                                Locale.ROOT, ", for $%.2f", attempt.usage().usd()))
                + (attempt.outage() ? ", in an outage" : "");
        return heading
                + Stream.of(
                                attempt.summary(),
                                attempt.rejection() == null
                                        ? ""
                                        : "Rejected: " + attempt.rejection().summary(),
                                attempt.answer() == null ? "" : "Answer: " + attempt.answer())
                        .flatMap(text -> text.strip().lines())
                        .map(line -> ("\n  " + line).stripTrailing())
                        .collect(Collectors.joining());
    }
}
