package dev.coord.core.message;

import static dev.coord.core.Fleet.TTL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.core.Fleet;
import dev.coord.core.task.AttemptTerms;
import dev.coord.core.task.GrantRules;
import dev.coord.core.task.StartTerms;
import dev.coord.message.Assumption;
import dev.coord.message.Message;
import dev.coord.message.MessageId;
import dev.coord.message.Messages;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MessageTest {
    static final TaskId TASK = new TaskId("t");

    @AutoClose
    final Fleet fleet = new Fleet();

    final Messages alice = fleet.agent("alice").messages();
    final Messages bob = fleet.agent("bob").messages();

    @Test
    void aMessageStaysInOrderUntilItsReaderAcknowledgesIt() {
        List<MessageId> sent = IntStream.range(0, 12)
                .mapToObj(i -> alice.send("bob", "number " + i).id())
                .toList();
        assertThat(bob.inbox()).map(Message::id).isEqualTo(sent);

        assertThat(alice.acknowledge(sent.get(0))).isFalse();
        assertThat(bob.acknowledge(sent.get(0))).isTrue();
        assertThat(bob.acknowledge(sent.get(0))).isFalse();

        assertThat(fleet.agent("bob").messages().inbox()).map(Message::id).isEqualTo(sent.subList(1, 12));
    }

    @Test
    void aWaitEndsWithTheFirstMessage() {
        CompletableFuture<List<Message>> waiting = Fleet.inBackground(() -> bob.await(Fleet.AMPLE));
        assertThat(bob.await(Duration.ofMillis(20))).isEmpty();
        alice.send("bob", "hello");
        assertThat(waiting.join()).map(Message::body).containsExactly("hello");
    }

    @Test
    void theReaderIsToldWhenTheAssumedHolderHasChangedEvenUnderOneName() {
        start("carol");
        alice.send("bob", "ask carol", Assumption.holderOf(TASK));
        assertThat(bob.inbox().get(0).outdated()).isEmpty();

        fleet.clock.advance(TTL);
        assertThat(bob.inbox().get(0).outdated())
                .containsExactly("It assumes that carol holds task t, which is now ready.");
        start("carol");
        assertThat(bob.inbox().get(0).outdated())
                .containsExactly("It assumes that carol holds task t, which has since been granted to carol.");
    }

    @Test
    void anAssumptionThatIsAlreadyWrongIsShownToItsSender() {
        start("carol");
        assertThat(alice.send("bob", "ask dave", Assumption.holderOf(TASK, "dave"))
                        .outdated())
                .hasSize(1);
        Fleet.fault(() -> alice.send("bob", "?", Assumption.holderOf(new TaskId("none"))), ErrorCode.NOT_FOUND);
    }

    private void start(String agent) {
        fleet.session(agent)
                .update(tx -> GrantRules.start(
                        tx,
                        new StartTerms(
                                TASK,
                                List.of(),
                                null,
                                List.of(),
                                false,
                                TTL,
                                false,
                                Set.of(),
                                List.of(),
                                AttemptTerms.of(TaskSettings.DEFAULT, null, null)),
                        TaskSettings.DEFAULT))
                .orElseThrow();
    }
}
