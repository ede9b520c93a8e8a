package dev.coord.core.message;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.core.engine.Guard;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.message.Assumption;
import dev.coord.message.Message;
import dev.coord.message.MessageId;
import dev.coord.message.Messages;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The messages API, through the commit loop. */
public final class StoredMessages implements Messages {
    private static final Table<MessageRecord> MESSAGES = new Table<>("message", MessageRecord.class);
    private static final int IN_ONE_ANSWER = 100;

    private final Session session;

    public StoredMessages(Session session) {
        this.session = session;
    }

    @Override
    public Message send(String to, String body, Assumption... assumed) {
        Limits.name("recipient", to);
        Limits.text("message", body, Limits.TEXT_BYTES);
        return judge(session.request(
                        Request.of("message.send", MessageRecord.class, to, body, List.of(assumed)), tx -> {
                            MessageId id = new MessageId("m-" + (tx.cursor() + 1) + "-" + tx.randomId());
                            MessageRecord message = new MessageRecord(
                                    id,
                                    tx.agent(),
                                    to,
                                    body,
                                    tx.now(),
                                    tx.repository(),
                                    Stream.of(assumed)
                                            .map(assumption -> AssumptionChecks.fix(tx, assumption))
                                            .toList());
                            tx.put(row(to, id), message);
                            tx.bump(inbox(to));
                            tx.emit(NewEvent.event("message", EventKinds.MESSAGE_SENT)
                                    .with("message", id)
                                    .with("to", to));
                            return Outcome.ok(message);
                        })
                .orElseThrow());
    }

    @Override
    public List<Message> await(Duration timeout) {
        Function<Tx, List<MessageRecord>> oldest = tx -> {
            tx.guard(inbox(tx.agent()));
            return tx.stream(MESSAGES.under(tx.agent()), IN_ONE_ANSWER)
                    .limit(IN_ONE_ANSWER)
                    .toList();
        };
        return session.awaitRead(timeout, oldest, messages -> !messages.isEmpty()).stream()
                .map(this::judge)
                .toList();
    }

    @Override
    public boolean acknowledge(MessageId id) {
        return session.request(Request.of("message.acknowledge", Boolean.class, id), tx -> {
                    Optional<MessageRecord> found = tx.get(row(tx.agent(), id));
                    found.ifPresent(message -> {
                        tx.delete(row(tx.agent(), id));
                        tx.emit(NewEvent.event("message", EventKinds.MESSAGE_ACKNOWLEDGED)
                                .with("message", id)
                                .with("from", message.from())
                                .with(
                                        "waitedMillis",
                                        Duration.between(message.sentAt(), tx.now())
                                                .toMillis()));
                    });
                    return Outcome.ok(found.isPresent());
                })
                .orElseThrow();
    }

    private Message judge(MessageRecord message) {
        return message.toMessage(
                message.premises().isEmpty()
                        ? List.of()
                        : session.in(message.repository())
                                .read(tx -> message.premises().stream()
                                        .flatMap(premise -> AssumptionChecks.change(tx, premise).stream())
                                        .toList()));
    }

    /** An id holds the log's length when it was made, so a shorter id is an older one. */
    private static Row<MessageRecord> row(String recipient, MessageId id) {
        return MESSAGES.at(recipient, Table.sortable(id.value().length()), id);
    }

    private static Guard inbox(String recipient) {
        return Guard.of("inbox", recipient);
    }
}
