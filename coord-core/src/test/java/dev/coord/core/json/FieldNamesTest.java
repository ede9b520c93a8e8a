package dev.coord.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Token;
import dev.coord.claim.ClaimId;
import dev.coord.claim.ClaimInfo;
import dev.coord.message.Message;
import dev.coord.message.MessageId;
import dev.coord.task.Branch;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskState;
import dev.coord.watch.Incident;
import dev.coord.watch.IncidentId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FieldNamesTest {
    private static final TaskId TASK = new TaskId("x");

    @Test
    void recordIsWrittenUnderItsKindsNameAndReadBack() {
        Map<String, Object> records = Map.of(
                "task",
                        new Task(
                                TASK,
                                TaskState.READY,
                                "",
                                "",
                                List.of(),
                                List.of(),
                                0,
                                List.of(),
                                List.of(),
                                false,
                                0,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null),
                "claim", new ClaimInfo(new ClaimId("x"), "a", List.of(), false, new Token(1), null, null),
                "message", new Message(new MessageId("x"), "a", "b", "", Instant.EPOCH, List.of(), List.of()),
                "incident",
                        new Incident(
                                new IncidentId("x"),
                                null,
                                List.of(),
                                Incident.State.OPEN,
                                Instant.EPOCH,
                                Instant.EPOCH,
                                null,
                                null,
                                null,
                                null),
                "branch", new Branch("x", TASK, "a", Instant.EPOCH));

        records.forEach((field, record) -> {
            String json = Json.write(record);
            assertThat(json).startsWith("{\"" + field + "\":\"x\",");
            assertThat((Object) Json.read(json, record.getClass(), 1)).isEqualTo(record);
        });
    }
}
