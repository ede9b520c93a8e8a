package dev.coord.workflow;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run as it stands.
 *
 * @param step where it is, or where it ended
 * @param runner who drives it now
 * @param parts how far each begun part of that step has come: {@code ready} for a further attempt, {@code started},
 *     {@code asking}, {@code done} or {@code failed}
 * @param fields its inputs, and what its steps have produced
 * @param questions those that wait for an answer
 * @param result the values of the stop step at which it ended
 * @param failure why it failed, unless a stop step said so
 */
public record Run(
        @JsonProperty("run") RunId id,
        String workflow,
        String file,
        RunState state,
        String step,
        @Nullable String runner,
        Map<String, String> parts,
        Map<String, Object> fields,
        List<Question> questions,
        Map<String, Object> result,
        @Nullable String failure,
        Instant startedAt,
        Instant updatedAt) {}
