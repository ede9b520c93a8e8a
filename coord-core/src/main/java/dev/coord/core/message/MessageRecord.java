package dev.coord.core.message;

import dev.coord.Token;
import dev.coord.message.Assumption;
import dev.coord.message.Message;
import dev.coord.message.MessageId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored message. Its assumptions are about the repository that it was sent in. */
record MessageRecord(
        MessageId id, String from, String to, String body, Instant sentAt, String repository, List<Premise> premises) {
    /** An assumption with its value, and for a task's holder the token, since a name can hold a task twice. */
    record Premise(Assumption assumption, @Nullable Token token) {}

    Message toMessage(List<String> outdated) {
        return new Message(
                id,
                from,
                to,
                body,
                sentAt,
                premises.stream().map(Premise::assumption).toList(),
                outdated);
    }
}
