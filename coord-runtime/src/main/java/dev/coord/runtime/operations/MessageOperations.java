package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.READ_ONLY;
import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Remedy;
import dev.coord.core.json.Json;
import dev.coord.message.Assumption;
import dev.coord.message.Message;
import dev.coord.message.MessageId;
import dev.coord.queue.EntryId;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.task.TaskId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code coord message}. */
final class MessageOperations {
    record Send(
            @Param(value = "The agent to write to.", form = POSITIONAL)
            String to,

            @Param(value = "The text.", form = POSITIONAL, fromFile = true)
            String body,

            @Param("The message assumes this task's holder; its reader is told if that changes.") @Nullable
            TaskId task,

            @Param("The holder that it assumes; the present one by default.") @Nullable
            String holder,

            @Param("The message assumes this entry's commit; its reader is told if that changes.") @Nullable
            EntryId entry,

            @Param("The full commit id that it assumes; the present one by default.") @Nullable
            CommitId commit) {}

    record Await(
            @Param(value = "How long to wait if there is none yet.", name = "wait") @Nullable
            Duration longestWait) {}

    record Named(
            @Param(value = "The message's id.", form = POSITIONAL)
            MessageId message) {}

    record Inbox(List<Message> messages) {}

    record Acknowledged(MessageId message) {}

    private MessageOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("message send", "Send another agent a message, which is kept until it is acknowledged.")
                        .answers(Send.class, MessageOperations::send)
                        .with(TOOL)
                        .text(sent -> "Sent " + sent.id() + " to " + sent.to() + "."),
                Operation.named("message list", "Read the messages that you have not acknowledged.")
                        .does(Await.class, MessageOperations::list)
                        .with(TOOL, READ_ONLY)
                        .text(MessageOperations::text),
                Operation.named("message ack", "Acknowledge a message, which takes it out of your inbox.")
                        .answers(Named.class, MessageOperations::acknowledge)
                        .with(TOOL)
                        .text(done -> "Acknowledged " + done.message + "."));
    }

    private static Message send(Call call, Send in) {
        if ((in.holder != null && in.task == null) || (in.commit != null && in.entry == null)) {
            throw NotAppliedException.invalid(
                    "--holder needs --task, and --commit needs --entry.", "Say what the assumption is about.");
        }
        List<Assumption> assumed = new ArrayList<>();
        if (in.task != null) {
            assumed.add(in.holder == null ? Assumption.holderOf(in.task) : Assumption.holderOf(in.task, in.holder));
        }
        if (in.entry != null) {
            assumed.add(in.commit == null ? Assumption.commitOf(in.entry) : Assumption.commitOf(in.entry, in.commit));
        }
        return call.agent().messages().send(in.to, in.body, assumed.toArray(Assumption[]::new));
    }

    private static Outcome<Inbox> list(Call call, Await in) {
        call.progress("Waiting for a message");
        List<Message> messages = call.agent().messages().await(call.bounded(in.longestWait));
        return messages.isEmpty() && in.longestWait != null
                ? Outcome.refused(ErrorCode.UNKNOWN, "No message came before the wait ran out.", "Wait again.")
                : Outcome.ok(new Inbox(messages));
    }

    private static Acknowledged acknowledge(Call call, Named in) {
        if (!call.agent().messages().acknowledge(in.message)) {
            throw NotAppliedException.notFound(
                    "Message " + in.message + " is not in the inbox of "
                            + call.agent().name() + ".",
                    Remedy.of("It may be acknowledged already. See the others", "message list"));
        }
        return new Acknowledged(in.message);
    }

    private static String text(Inbox inbox) {
        return inbox.messages.isEmpty()
                ? "No messages."
                : inbox.messages.stream()
                        .map(message -> message.id() + " from " + message.from() + " at "
                                + Json.time(message.sentAt()) + "\n"
                                + message.outdated().stream()
                                        .map(line -> "Outdated: " + line + "\n")
                                        .collect(Collectors.joining())
                                + message.body().indent(2).stripTrailing())
                        .collect(Collectors.joining("\n\n"));
    }
}
