package dev.coord.core.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.message.Message;
import dev.coord.message.Messages;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MessageRacesTest {
    @Test
    void aMessageIsStoredOnceAndStaysUntilItIsAcknowledged() {
        Races.explore(world -> {
            Set<String> read = new HashSet<>();
            for (String name : List.of("alice", "bob")) {
                world.actor(
                                name,
                                me -> Races.insist(
                                        me,
                                        () -> me.agent()
                                                .withRequestId(name)
                                                .messages()
                                                .send("reader", name)))
                        .restartOnCrash();
            }
            world.actor("reader", me -> {
                        Messages messages = me.agent().messages();
                        while (read.size() < 2
                                || !Races.insist(me, messages::inbox).isEmpty()) {
                            for (Message message : Races.insist(me, () -> messages.await(Duration.ofSeconds(5)))) {
                                read.add(message.body());
                                Races.insist(me, () -> messages.acknowledge(message.id()));
                            }
                        }
                    })
                    .restartOnCrash();
            world.afterwards(() -> {
                assertThat(Races.ofKind(world, "MessageSent")).hasSize(2);
                assertThat(Races.ofKind(world, "MessageAcknowledged")).hasSize(2);
            });
        });
    }
}
