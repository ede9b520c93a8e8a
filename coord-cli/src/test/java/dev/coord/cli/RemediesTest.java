package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A refusal carries its remedy as data, and each door words it. */
class RemediesTest {
    private static final Pattern REMEDY = Pattern.compile("Remedy\\.of\\((?s:.*?)\",\\s*\"([a-z ]+)\"\\)"
            + "(\\s*\\.on\\((?:[^()]|\\(\\))*\\))?"
            + "(?:\\s*\\.with\\(\"(\\w+)\")?");

    @TempDir
    Path dir;

    @Test
    void eachDoorWordsTheSameRemedy() {
        ScratchRepository.create(dir);
        try (GitCoord coord = GitCoord.open(dir);
                Toolbox tools = Toolbox.of(coord, "model")) {
            coord.agent("a").tasks().add(TaskSpec.of("t"));
            coord.agent("a").start("t").orElseThrow();

            Refusal nothing =
                    coord.agent("b").startNext(Duration.ZERO).refusal().orElseThrow();

            assertThat(nothing.hint()).isEqualTo("Wait for work.");
            assertThat(nothing.remedy())
                    .isEqualTo(Remedy.of("Wait for work", "start").with("wait", "10m"));
            assertThat(Cli.in(dir).as("b").run("start").err()).contains("Wait for work with: coord start --wait 10m");
            assertThat(tools.call("start", Map.of()).json())
                    .contains("Wait for work with the tool: start {\\\"wait\\\":\\\"10m\\\"}");
            assertThat(tools.call("task_show", Map.of("task", "u")).json())
                    .contains("See the tasks with the tool: task_list");
        }
    }

    @Test
    void aRemedyThatIsNoToolStaysACommandWithItsWordsQuoted() {
        ScratchRepository.create(dir);
        try (GitCoord coord = GitCoord.open(dir);
                Toolbox tools = Toolbox.of(coord, "model")) {
            coord.agent("a").tasks().add(TaskSpec.of("a b"));
            coord.agent("a").tasks().cancel(new TaskId("a b"));

            assertThat(tools.call("start", Map.of("task", "a b")).json())
                    .contains("Bring it back with: coord task retry 'a b'");
        }
    }

    @Test
    void aSubjectThatLooksLikeAnOptionCanBePasted() {
        ScratchRepository.create(dir);
        Cli cli = Cli.in(dir);
        cli.run("task", "add", "--", "-x");
        cli.run("task", "cancel", "--", "-x");

        String command = cli.run("start", "--", "-x")
                .err()
                .replaceAll("(?s).*with: coord ", "")
                .strip();

        assertThat(cli.run(command.split(" ")).out()).contains("Task -x is ready.");
    }

    @Test
    void everyRemedyNamesAnOperationAndInputsThatItHas() throws IOException {
        StringBuilder sources = new StringBuilder();
        try (Stream<Path> files = Files.find(
                Path.of(".."),
                12,
                (file, attributes) -> file.toString().matches("\\.\\./coord-[^/]*/src/main/.*\\.java"))) {
            for (Path file : files.toList()) {
                sources.append(Files.readString(file));
            }
        }
        List<MatchResult> remedies = REMEDY.matcher(sources).results().toList();

        assertThat(remedies)
                .hasSize(sources.toString().split("Remedy\\.of\\(", -1).length - 1)
                .allSatisfy(remedy -> {
                    Operation<?, ?> operation = CommandNames.of(List.of(remedy.group(1)));
                    assertThat(operation.name()).isEqualTo(remedy.group(1));
                    if (remedy.group(2) != null) {
                        assertThat(operation.inputs())
                                .anyMatch(input -> input.param().form() == Param.Form.POSITIONAL);
                    }
                    if (remedy.group(3) != null) {
                        assertThat(operation.inputs()).extracting(Input::name).contains(remedy.group(3));
                    }
                });
    }
}
