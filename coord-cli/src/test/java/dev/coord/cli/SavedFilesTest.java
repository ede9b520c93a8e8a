package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.core.json.Json;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The files that users write, as their editors save them, from the disk to a landing. */
class SavedFilesTest {
    private static final String SETTINGS = """
            queue:
              checks:
                - &check
                  name: pr\u00fcfen
                  run: grep -qx gr\u00f6\u00dfe made
                - <<: *check
                  name: again
            branches:
              pattern: "agent/{task}/x"
            worktrees:
              post_create:
                - run: sh -c 'echo gr\u00f6\u00dfe > made'
            """;
    private static final String TASKS = """
            - id: 007
              title: Caf\u00e9 \u65e5\u672c \uD83D\uDE00
            - id: 1.10
              after: 007
            """;
    private static final String MORE_TASKS = """
            {"id": "no", "after": [1.10]}
            {"id": 1e3, "after": ["no"]}
            """;
    private static final String WORKFLOW = """
            inputs:
              who: {type: string, default: Zo\u00eb}
              version: {type: string, default: 1.10}
            steps:
              no:
                stop: succeeded
                with: [who, version]
            """;

    @TempDir
    Path dir;

    static Stream<Named<UnaryOperator<String>>> ways() {
        return Stream.of(
                Named.of("clean", text -> text),
                Named.of("Notepad", text -> "\uFEFF" + text.strip().replace("\n", "\r\n")),
                Named.of(
                        "mixed line ends",
                        text -> text.replaceFirst("\n", "\r\n").replace("e\n", "e\r")),
                Named.of("blank lines and trailing spaces", text -> "\n" + text.replace("\n", "  \n\n \n")));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void theResultIsThatOfCleanFiles(UnaryOperator<String> saved) {
        ScratchRepository repo = ScratchRepository.create(dir);
        Map.of("coord.yaml", SETTINGS, "tasks.yml", TASKS, "more.JSONL", MORE_TASKS, "flow.yaml", WORKFLOW)
                .forEach((name, text) -> repo.write(name, saved.apply(text)));
        repo.commitAll("Add the files");
        Cli cli = Cli.in(dir);

        cli.ok("task", "import", "tasks.yml");
        cli.ok("task", "import", "more.JSONL");
        JsonNode started = cli.ok("start");
        cli.at(Path.of(started.get("worktree").asText())).ok("submit", "--commit", "Make it");

        assertThat(cli.ok("task", "list").get("tasks").findValuesAsText("task"))
                .containsExactlyInAnyOrder("007", "1.10", "no", "1e3");
        assertThat(started.get("title").asText()).isEqualTo("Caf\u00e9 \u65e5\u672c \uD83D\uDE00");
        assertThat(started.get("branch").asText()).isEqualTo("agent/007/x");
        assertThat(cli.ok("queue", "run", "--until-empty").get("landed").asInt())
                .isOne();
        assertThat(Json.plain(cli.ok("workflow", "run", "flow.yaml").get("result")))
                .isEqualTo(Map.of("who", "Zo\u00eb", "version", "1.10"));
    }

    static Stream<Arguments> mishaps() {
        return Stream.of(
                arguments("```yaml\n" + TASKS + "```\n", "t.yaml:1:1: This is not valid YAML"),
                arguments(TASKS.replace("  after", "\tafter"), "t.yaml:4:1: This is not valid YAML"),
                arguments(TASKS.replace("title: ", "title:\u00a0"), "Line 2 has a no-break space"),
                arguments(
                        TASKS.replace("after: ", "after: \033[32m"),
                        "t.yaml:4:10: YAML cannot hold the character U+001B"),
                arguments(TASKS + "  priority: 2.0\n", "t.yaml:5:13: task.priority must be a whole number"),
                arguments(TASKS + "  <<: text\n", "t.yaml:5:7: << must be a mapping"));
    }

    @ParameterizedTest
    @MethodSource("mishaps")
    void whatIsPastedWronglyIsRefusedWithItsLine(String text, String complaint) throws IOException {
        Files.writeString(dir.resolve("t.yaml"), text);

        assertThat(Cli.in(dir)
                        .with("COORD_STORE", "file:store")
                        .fails(2, "invalid", "task", "import", "t.yaml")
                        .toString())
                .contains(complaint);
    }
}
