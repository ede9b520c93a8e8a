package dev.coord.runtime.work;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.core.json.Json;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import dev.coord.task.Task;
import dev.coord.task.TaskState;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkToolsTest {
    @TempDir
    Path dir;

    private static JsonNode call(Toolbox tools, String name, Map<String, ?> arguments) throws IOException {
        return Json.mapper().readTree(tools.call(name, arguments).json());
    }

    @Test
    void toolsTakeATaskAndOnlyTheirOwnConnectionHoldsIt() throws IOException {
        ScratchRepository.create(dir).commit("coord.yaml", "worktrees:\n  per_task: true\n");
        try (GitCoord coord = GitCoord.open(dir)) {
            try (Toolbox tools = Toolbox.of(coord, "model");
                    Toolbox namesake = Toolbox.of(coord, "model")) {
                Path first = Path.of(call(tools, "start", Map.of("task", "1"))
                        .path("worktree")
                        .asText());
                assertThat(call(tools, "renew", Map.of()).path("task").asText()).isEqualTo("1");
                call(tools, "start", Map.of("task", "2"));
                Files.writeString(first.resolve("file"), "x");

                assertThat(call(tools, "submit", Map.of("commit", "Add"))
                                .at("/error/message")
                                .asText())
                        .contains("several tasks");
                assertThat(call(namesake, "release", Map.of("task", "1"))
                                .at("/error/code")
                                .asText())
                        .isEqualTo("stale-token");
                assertThat(call(tools, "submit", Map.of("task", "1", "commit", "Add"))
                                .path("state")
                                .asText())
                        .isEqualTo("queued");
            }

            assertThat(coord.agent("operator").tasks().list())
                    .extracting(Task::state)
                    .containsExactly(TaskState.SUBMITTED, TaskState.READY);
        }
    }
}
