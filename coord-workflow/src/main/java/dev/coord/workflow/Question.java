package dev.coord.workflow;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run asks a person: a gate, or whether the effect of a {@code once} step took place.
 *
 * @param gate names this one asking. The same step, reached again, asks under another name
 * @param shows the values that the person should see
 * @param asks the type of each field of the answer
 * @param by who may answer; anybody if it is empty
 * @param until when the step fails if there is no answer
 */
public record Question(
        String gate,
        String text,
        Map<String, Object> shows,
        Map<String, String> asks,
        List<String> by,
        @Nullable Instant until) {}
