package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.Id;
import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that could be taken for an option, a path, a query or a terminal's command. */
@Tag("slow")
class UsersTextTest {
    /** These run until they are stopped, or do what they are told: run a command, or write where they are pointed. */
    private static final Set<String> LEFT_OUT = Set.of(
            "run",
            "mutex run",
            "queue run",
            "serve",
            "demo",
            "watchdog",
            "audit compact",
            "store export",
            "events wait");

    @TempDir
    Path dir;

    private ScratchRepository repo;
    private Cli cli;

    @BeforeEach
    void createRepository() {
        repo = ScratchRepository.create(dir.resolve("a/b/repo"));
        cli = Cli.in(repo.path()).as("me");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--output=../stray", "../../stray'; DROP TABLE coord_records; --\u202e", "a\nFORGED\033[2J"})
    void everyInputOfEveryCommandStaysText(String text) throws IOException {
        List<Operation<?, ?>> operations = Commands.catalogue().operations().stream()
                .filter(operation -> !LEFT_OUT.contains(operation.name()) && !operation.is(Operation.Trait.TOOL_ONLY))
                .toList();
        for (Operation<?, ?> operation : operations) {
            operation.inputs().stream()
                    .filter(UsersTextTest::takesText)
                    .forEach(input -> assertHarmless(words(operation, input, text)));
        }
        for (String option : List.of("--agent", "--namespace", "--repo", "--request-id", "--store", "-C")) {
            assertHarmless(option + "=" + text, "flag", "set", "key", "value");
        }
        Stream.of("status", "events", "task list", "message list", "flag list", "stream list", "lease list")
                .forEach(view -> assertHarmless(view.split(" ")));

        assertThat(repo.git("status", "--porcelain")).isEmpty();
        try (Stream<Path> files = Files.walk(dir)) {
            assertThat(files).noneMatch(file -> file.endsWith("stray"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--force", "../../x $(y) %s", " padded ", "\"Coord-Task: 7\""})
    void aNameComesBackFromTheTrailersOfAnotherClone(String name) {
        Cli agent = cli.as(name);
        Path worktree = Path.of(agent.ok("start", "--", name).get("worktree").asText());
        ScratchRepository.at(worktree).write("new.txt", "new\n");
        agent.at(worktree).ok("submit", "--commit=" + name);
        cli.ok("queue", "run", "--until-empty", "--check", "true");

        JsonNode line = Cli.in(repo.cloneTo(dir.resolve("clone")).path())
                .ok("blame", "new.txt")
                .at("/lines/0");

        assertThat(worktree.getParent()).endsWith(Path.of("repo", ".worktrees"));
        assertThat(List.of(line.get("agent").asText(), line.get("task").asText()))
                .containsOnly(name);
    }

    private void assertHarmless(String... words) {
        Cli.Result result = cli.run(words);
        assertThat(result.status()).as("%s: %s", List.of(words), result).isIn(0, 2, 3);
        assertThat(result.out() + result.err()).as("%s", List.of(words)).doesNotContain("\033", "\u202e", "\nFORGED");
    }

    private static boolean takesText(Input input) {
        return input.type() == String.class || input.type() == Path.class || Id.class.isAssignableFrom(input.type());
    }

    /** Returns a command with this text for one input, and a plain value for each other that it needs. */
    private static String[] words(Operation<?, ?> operation, Input chosen, String text) {
        List<String> options = new ArrayList<>(List.of(operation.name().split(" ")));
        List<String> positional = new ArrayList<>(List.of("--"));
        for (Input input : operation.inputs()) {
            String value = input.equals(chosen) ? text : input.type() == Duration.class ? "1m" : "1";
            if (input.equals(chosen) || input.isRequired()) {
                if (input.param().form() == Param.Form.OPTION) {
                    options.add(input.option() + "=" + value);
                } else {
                    positional.add(value);
                }
            }
        }
        return Stream.concat(options.stream(), positional.stream()).toArray(String[]::new);
    }
}
