package dev.coord.message;

import java.time.Instant;
import java.util.List;

/**
 * A message as its reader sees it now.
 *
 * @param assumed what its sender took for granted, each with its value
 * @param outdated a sentence for each assumption that no longer holds
 */
public record Message(
        MessageId id,
        String from,
        String to,
        String body,
        Instant sentAt,
        List<Assumption> assumed,
        List<String> outdated) {}
