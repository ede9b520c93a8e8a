package dev.coord.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.cli.program.ThisProgram;
import dev.coord.core.json.Json;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Finished;
import dev.coord.git.process.Launch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the command line for a test: in this process, or as a process of its own. */
public record Cli(Path directory, Map<String, String> environment) {
    /** What a command printed, and its exit status. */
    public record Result(int status, String out, String err) {
        /** Parses standard output, which must be one JSON object. */
        public JsonNode json() {
            assertThat(out.lines()).as(toString()).hasSize(1);
            return lines().get(0);
        }

        /** Parses each line of standard output. */
        public List<JsonNode> lines() {
            try {
                return Json.mapper()
                        .readerFor(JsonNode.class)
                        .<JsonNode>readValues(out)
                        .readAll();
            } catch (IOException e) {
                throw new AssertionError(toString(), e);
            }
        }
    }

    public static Cli in(Path directory) {
        return new Cli(directory, Map.of());
    }

    public Cli at(Path other) {
        return new Cli(other, environment);
    }

    public Cli as(String agent) {
        return with("COORD_AGENT", agent);
    }

    public Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Cli(directory, more);
    }

    /** Runs a command in this process. A child that it wraps would share the test's own output. */
    public Result run(String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), false, environment);
        int status = new CommandRunner(Commands.catalogue(), directory, environment, terminal).run(List.of(words));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs a command with {@code --json} that must succeed, and returns its result. */
    public JsonNode ok(String... words) {
        Result result = json(words);
        assertThat(result.status()).as(result.toString()).isZero();
        return result.json();
    }

    /** Runs a command with {@code --json} that must fail in this way, and returns its error object. */
    public JsonNode fails(int status, String code, String... words) {
        Result result = json(words);
        JsonNode error = result.json().path("error");
        assertThat(result.status() + " " + error.path("code").asText())
                .as(result.toString())
                .isEqualTo(status + " " + code);
        assertThat(error.path("hint").asText()).isNotBlank();
        return error;
    }

    public Result json(String... words) {
        return run(
                Stream.concat(Stream.of("--json", "--debug"), Stream.of(words)).toArray(String[]::new));
    }

    /** Describes the command as a process of its own. */
    public Launch launch(String... words) {
        return Launch.of(
                        directory,
                        Stream.concat(ThisProgram.command(Main.class).stream(), Stream.of(words))
                                .toList())
                .env(environment)
                .timeout(Duration.ofMinutes(5));
    }

    /** Runs a command as a process of its own. */
    public Result spawn(String... words) {
        Finished finished = launch(words).run();
        return new Result(((Exit.Exited) finished.exit()).status(), finished.output(), finished.errors());
    }
}
