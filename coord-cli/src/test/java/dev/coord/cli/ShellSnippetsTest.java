package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.Durations;
import dev.coord.NotAppliedException;
import dev.coord.cli.docs.Page;
import dev.coord.cli.serve.FleetServer;
import dev.coord.git.process.Launch;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.catalogue.Input;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.text.ShellWords;
import dev.coord.testkit.InMemoryStore;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's shell blocks are shell, its {@code coord} commands parse, and its requests are answered. */
class ShellSnippetsTest {
    private static final List<String> GLOBALS =
            Stream.of(GlobalOption.values()).map(global -> global.option).toList();

    @TempDir
    Path directory;

    @Test
    void everyBlockIsShell() {
        assertThat(Page.blocks("sh"))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(Launch.of(directory, List.of("sh", "-n", "-c", block.code()))
                                .run()
                                .errors())
                        .isEmpty());
    }

    @Test
    void everyCommandParses() {
        assertThat(calls("(\\S*/)?coord")).isNotEmpty().allSatisfy(this::parse);
        assertThatThrownBy(() -> parse(List.of("start", "--tll", "5m"))).hasMessageContaining("--tll");
        assertThatThrownBy(() -> parse(List.of("start", "--ttl", "5"))).isInstanceOf(NotAppliedException.class);
        assertThatThrownBy(() -> parse(List.of("flag", "get"))).hasMessageContaining("missing");
    }

    @Test
    void theCommandsAndOptionsInProseExist() {
        assertThat(Page.all())
                .allSatisfy(page -> assertThat(page.find("`([^`]+)`"))
                        .filteredOn(span -> !isRight(span))
                        .isEmpty());
        assertThat(List.of("coord queue runs", "queue run --slot 2", "run FILE [--inputs K=V]"))
                .noneMatch(ShellSnippetsTest::isRight);
    }

    /** In prose a command may be cut short, or lack the word {@code coord} and that of its group. */
    private static boolean isRight(String span) {
        List<String> words = withoutGlobals(Pattern.compile("[\\s\\[\\]|\u2026]+")
                .splitAsStream(span.replaceFirst("^coord\\s", "").replaceFirst("(?s)\\s--\\s.*", ""))
                .toList());
        Optional<String> name = CommandNames.find(words).map(Operation::name);
        if (name.isEmpty()) {
            return !span.matches("(?s)coord\\s[a-z].*")
                    || CommandNames.ALL.stream()
                            .anyMatch(command -> command.name().startsWith(String.join(" ", words) + " "));
        }
        List<String> options =
                words.stream().filter(word -> word.matches("--\\w.*")).toList();
        return CommandNames.ALL.stream()
                .filter(command -> (" " + command.name()).endsWith(" " + name.get()))
                .anyMatch(command ->
                        command.inputs().stream().map(Input::option).toList().containsAll(options));
    }

    @Test
    void everyRequestIsAnswered() {
        try (GitCoord coord =
                        GitCoord.builder(directory).store(new InMemoryStore()).open();
                FleetServer server = FleetServer.builder(coord).start()) {
            assertThat(calls("curl")).isNotEmpty().allSatisfy(words -> {
                Optional<String> body = valueOf("--json", words);
                HttpRequest request = HttpRequest.newBuilder(
                                server.url().resolve(words.get(words.size() - 1).replaceFirst("^[^/]*", "")))
                        .header("Content-Type", "application/json")
                        .method(
                                valueOf("-X", words).orElse(body.isPresent() ? "POST" : "GET"),
                                HttpRequest.BodyPublishers.ofString(body.orElse("")))
                        .build();
                assertThat(request.uri().getAuthority()).isEqualTo(server.url().getAuthority());
                HttpResponse<InputStream> reply =
                        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofInputStream());
                reply.body().close();
                assertThat(reply.statusCode()).isEqualTo(200);
            });
        }
    }

    private void parse(List<String> line) {
        List<String> words = withoutGlobals(line);
        Operation<?, ?> command = CommandNames.of(words);
        Invocation invocation = new Invocation(command, Map.of());
        invocation.parse(words.subList(command.name().split(" ", -1).length, words.size()));
        Map<String, Object> arguments = invocation.arguments(directory);
        command.inputs().stream()
                .filter(input -> input.type() == Duration.class && arguments.containsKey(input.name()))
                .forEach(input -> assertThat(Durations.parse((String) arguments.get(input.name())))
                        .isNotNull());
    }

    /** Returns the arguments of each call of a program in the shell blocks. */
    private static List<List<String>> calls(String program) {
        return Page.blocks("sh")
                .flatMap(block -> block.code().replace("\\\n", " ").lines())
                .flatMap(line -> Stream.of(
                        line.replaceFirst("(^|\\s)#.*", "").split("\\s(&&?|\\|\\|?|>>?)(\\s|$)|<\\(|\\)$", -1)))
                .map(call -> call.strip().replaceFirst("^(\\w+=\\S+ )+", ""))
                .filter(call -> call.matches(program + " .*"))
                .map(ShellWords::split)
                .map(words -> words.subList(1, words.size()))
                .toList();
    }

    private static List<String> withoutGlobals(List<String> words) {
        return IntStream.range(0, words.size())
                .filter(at ->
                        !GLOBALS.contains(words.get(at)) && !(at > 0 && GlobalOption.takesValue(words.get(at - 1))))
                .mapToObj(words::get)
                .toList();
    }

    private static Optional<String> valueOf(String option, List<String> words) {
        return words.stream().dropWhile(word -> !word.equals(option)).skip(1).findFirst();
    }
}
