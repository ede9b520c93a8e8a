package dev.coord.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.NotAppliedException;
import dev.coord.task.TaskSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskFileTest {
    static final List<TaskSpec> TASKS = List.of(
            TaskSpec.of("007")
                    .withTitle("Caf\u00e9 \uD83D\uDE00")
                    .withBody("one\ntwo\n")
                    .withPriority(-2)
                    .withTags("web")
                    .withClaims("src/**")
                    .withExclusiveClaims(),
            TaskSpec.of("1.10").withAfter("007"),
            TaskSpec.of("no").withAfter("007", "1.10"));
    static final Map<String, String> FILES = Map.of(
            "tasks.yaml", """
            tasks:
              - id: 007
                title: Caf\u00e9 \uD83D\uDE00
                body: |
                  one
                  two
                priority: -2
                tags: web
                claims: [src/**]
                exclusive: true

              - {id: 1.10, after: 007}
              - {id: no, after: [007, 1.10], title: ~}
            """,
            "tasks.jsonl", """
            {"id": "007", "title": "Caf\u00e9 \uD83D\uDE00", "body": "one\\ntwo\\n", "priority": -2, "tags": ["web"], "claims": ["src/**"], "exclusive": true}

            {"id": 1.10, "after": ["007"]}
            {"task": "no", "after": ["007", 1.10], "title": null}
            """);

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"tasks.yaml", "tasks.jsonl"})
    void idsStayAsTypedHoweverTheFileWasSaved(String name) throws IOException {
        String clean = FILES.get(name);
        for (String text : List.of(clean, clean.replace("\n", "\r\n"), "\uFEFF" + clean, "\n" + clean.strip())) {
            assertThat(TaskFile.read(Files.writeString(temp.resolve(name), text)))
                    .isEqualTo(TASKS);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t.jsonl | {"id":"a"}\\n{"id":"b","prio":1} | t.jsonl:2:11: Unknown key "prio"
            t.jsonl | {"id":"a"}\\n{"id":              | This is not valid JSON
            t.jsonl | {"title":"a"}                    | id is missing
            t.jsonl | {"id":"a","id":"b"}              | already on line 1
            t.yaml  | - id: a\\n  priority: high       | t.yaml:2:13:
            t.yaml  | - just text                      | must be a mapping
            """)
    void aMistakeIsNamedWithItsLine(String name, String text, String complaint) throws IOException {
        Path file = Files.writeString(temp.resolve(name), text.replace("\\n", "\n"));
        assertThatThrownBy(() -> TaskFile.read(file))
                .isInstanceOf(NotAppliedException.class)
                .hasMessageContaining(complaint);
    }
}
