package dev.coord.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.coord.cli.program.ThisProgram;
import dev.coord.core.json.Json;
import dev.coord.event.EventQuery;
import dev.coord.runtime.GitCoord;
import dev.coord.testkit.ScratchRepository;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Parallel calls, cancellation, progress and the end of a connection, against a server in a process of its own. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class McpConnectionTest {
    @TempDir
    Path dir;

    private Cli cli;
    private Process server;
    private Writer requests;
    private BufferedReader replies;

    @BeforeEach
    void connect() throws IOException {
        ScratchRepository.create(dir);
        cli = Cli.in(dir).as("other");
        server = new ProcessBuilder(Stream.concat(ThisProgram.command(Main.class).stream(), Stream.of("mcp"))
                        .toList())
                .directory(dir.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        requests = server.outputWriter(UTF_8);
        replies = server.inputReader(UTF_8);
        Map<String, Object> client = Map.of("name", "test", "version", "1");
        send(Map.of(
                "id",
                "hello",
                "method",
                "initialize",
                "params",
                Map.of("protocolVersion", "2025-06-18", "capabilities", Map.of(), "clientInfo", client)));
        assertThat(next().at("/result/protocolVersion").asText()).isEqualTo("2025-06-18");
        send(Map.of("method", "notifications/initialized"));
    }

    @AfterEach
    void endServer() {
        server.destroyForcibly();
    }

    @Test
    void everyRoundOfParallelCallsIsAnswered() throws Exception {
        for (int round = 0; round < 200; round++) {
            Set<String> open = new HashSet<>();
            for (int i = 0; i < 16; i++) {
                open.add(round + "." + i);
                call(round + "." + i, "claim_list", Map.of());
            }
            while (!open.isEmpty()) {
                assertThat(open.remove(next().path("id").asText())).isTrue();
            }
        }
        requests.close();

        assertThat(server.waitFor()).isZero();
    }

    @Test
    void callsThatWaitHoldNoOtherUp() throws Exception {
        for (int i = 0; i < 100; i++) {
            call("wait" + i, "events_wait", Map.of("kind", List.of("Never")));
        }
        call("quick", "claim_list", Map.of());

        assertThat(next().path("id").asText()).isEqualTo("quick");
    }

    @Test
    void aClientThatNoLongerReadsEndsTheServerAndFreesItsTask() throws Exception {
        call("start", "start", Map.of("task", "t"));
        next();
        replies.close();
        call("unheard", "claim_list", Map.of());

        assertThat(server.waitFor()).isZero();
        cli.ok("start", "t");
    }

    @Test
    void aSlowCallSendsProgressAndOnceCancelledTakesNothing() throws Exception {
        send(Map.of(
                "id",
                7,
                "method",
                "tools/call",
                "params",
                Map.of("name", "start", "arguments", Map.of("wait", "1h"), "_meta", Map.of("progressToken", 70))));
        JsonNode first = next().path("params");
        JsonNode second = next().path("params");
        assertThat(first.path("progressToken").intValue()).isEqualTo(70);
        assertThat(second.path("progress").asDouble())
                .isGreaterThan(first.path("progress").asDouble());
        while (!second.path("message").asText().equals("Waiting for a task")) {
            second = next().path("params");
        }

        cancel(7);
        cli.ok("task", "add", "t");

        cli.ok("start", "t", "--wait", "2m");
        requests.close();
        assertThat(replies.lines()).noneMatch(line -> line.contains("\"id\""));
    }

    @Test
    void aCancelledWaitLeavesTheLineForAMutex() throws Exception {
        String token = cli.ok("mutex", "acquire", "m").path("token").asText();
        call("lock", "mutex_acquire", Map.of("name", "m", "wait", "1h"));
        try (GitCoord coord = GitCoord.open(dir)) {
            coord.agent("reader").events().await(EventQuery.all().kinds("MutexWaitStarted"), Duration.ofMinutes(2));
        }

        cancel("lock");
        cli.ok("mutex", "release", "m", "--token", token);

        cli.ok("mutex", "acquire", "m", "--wait", "1m");
    }

    /** Returns once the server has read the notification. */
    @Test
    void aModelAsksAndSplitsWithToolsAndReadsTheAnswerInItsBrief() throws Exception {
        call("1", "start", Map.of("task", "t"));
        next();
        call("2", "ask", Map.of("question", "Which flag?"));
        assertThat(answer().path("ending").asText()).isEqualTo("question");
        cli.ok("task", "answer", "t", "Use --info.");
        call("3", "start", Map.of());
        assertThat(answer().path("brief").asText()).contains("Use --info.");
        call("4", "split", Map.of("tasks", List.of(Map.of("id", "part", "body", "Half."))));
        next();
        call("5", "start", Map.of());
        assertThat(answer().path("brief").asText()).contains("Half.");
        call("6", "nothing_to_do", Map.of("summary", "It is there."));
        next();
        assertThat(cli.ok("task", "show", "t").path("state").asText()).isEqualTo("ready");
    }

    private void cancel(Object id) throws IOException {
        send(Map.of("method", "notifications/cancelled", "params", Map.of("requestId", id)));
        send(Map.of("id", "ping", "method", "ping"));
        JsonNode reply = next();
        while (!reply.has("id")) {
            reply = next();
        }
        assertThat(reply.path("id").asText()).isEqualTo("ping");
    }

    private void call(String id, String tool, Map<String, Object> arguments) throws IOException {
        send(Map.of("id", id, "method", "tools/call", "params", Map.of("name", tool, "arguments", arguments)));
    }

    private void send(Map<String, Object> message) throws IOException {
        requests.write(Json.mapper().<ObjectNode>valueToTree(message).put("jsonrpc", "2.0") + "\n");
        requests.flush();
    }

    private JsonNode answer() throws IOException {
        return Json.mapper().readTree(next().at("/result/content/0/text").asText());
    }

    private JsonNode next() throws IOException {
        return Json.mapper().readTree(replies.readLine());
    }
}
