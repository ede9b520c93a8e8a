package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.coord.cli.program.ThisProgram;
import dev.coord.core.json.Json;
import dev.coord.git.process.Child;
import dev.coord.git.process.Launch;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.TaskRunner;
import dev.coord.runtime.Toolbox;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.StartRequest;
import dev.coord.workflow.Workflows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The two workflows under {@code examples/}, through the command line. */
@Tag("slow")
class WorkflowCommandsTest {
    private static final String REVIEW = "review/review.yaml";
    private static final String FIX_TESTS = "fix-tests/fix-tests.yaml";

    @TempDir
    Path root;

    private ScratchRepository repo;
    private Cli cli;

    @BeforeEach
    void copyTheExamples() throws IOException {
        repo = ScratchRepository.create(root.resolve("repo"));
        Path examples = Path.of("..", "examples", "workflows");
        try (Stream<Path> files = Files.walk(examples)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                repo.write(examples.relativize(file).toString(), Files.readString(file));
            }
        }
        repo.commitAll("Add the workflows");
        cli = Cli.in(repo.path()).as("operator");
    }

    @Test
    void aReviewSendsOnlyAHighRiskToAPerson() {
        branch("safe", "docs/guide.md");
        branch("risky", "src/auth/login.txt");

        assertThat(cli.ok("workflow", "run", REVIEW, "--input", "change=safe")
                        .at("/result/risk")
                        .asInt())
                .isOne();
        Cli.Result waiting = cli.json("workflow", "run", REVIEW, "--input", "change=risky");

        String run = waiting.json().get("run").asText();
        assertThat(waiting.status()).isEqualTo(4);
        assertThat(waiting.json().at("/questions/0/shows/risk").asInt()).isEqualTo(7);
        assertThat(cli.run("workflow", "show", run).out())
                .contains("May it go in?", "ask.2  asking", "coord workflow answer " + run + " ask.2 --set approved=");
        assertThat(cli.run("status").out()).containsPattern(run + " +waiting +ask");
        assertThat(cli.ok("workflow", "list").get("runs").findValuesAsText("run"))
                .containsExactly(run);
        try (GitCoord coord = GitCoord.open(repo.path());
                Toolbox tools = Workflows.toolbox(coord, "model")) {
            assertThat(tools.call("workflow_list", Map.of()).json()).contains(run);
            assertThat(tools.call("workflow_show", Map.of("run", run)).json()).contains("May it go in?");
            assertThat(tools.call("workflow_answer", Map.of("run", run)).json()).contains("There is no tool");
        }
        assertThat(notes("risky")).isEmpty();

        cli.as("reviewer").ok("workflow", "answer", run, "ask.2", "--set", "approved=true");

        assertThat(cli.ok("workflow", "resume", run).get("state").asText()).isEqualTo("succeeded");
        assertThat(notes("risky")).containsOnlyOnce("Reviewed with risk 7");
        assertThat(cli.json("events", "--kind", "WorkflowAnswered")
                        .json()
                        .get("agent")
                        .asText())
                .isEqualTo("reviewer");
        assertThat(repo.git("status", "--porcelain")).isEmpty();
        cli.fails(3, "too-late", "workflow", "cancel", run);
    }

    @Test
    void failingTestsFanOutToAgentsWhoseFixesLand() {
        List.of("a", "b", "c").forEach(name -> repo.write("tests/" + name + ".sh", "test -f " + name + ".txt\n"));
        repo.commit("c.txt", "");
        CompletableFuture<JsonNode> run = CompletableFuture.supplyAsync(
                () -> cli.ok("workflow", "run", FIX_TESTS), work -> new Thread(work).start());

        try (GitCoord coord = GitCoord.open(repo.path())) {
            for (String agent : List.of("fixer-1", "fixer-2")) {
                TaskRunner.of(
                                coord.agent(agent),
                                List.of(
                                        "sh",
                                        "-c",
                                        "touch $(sed -n 's/.*\"tests.\\(.\\).sh\".*/\\1/p' \"$COORD_BRIEF\").txt"))
                        .committing()
                        .run(StartRequest.next().tagged("fixer").waitingUpTo(Duration.ofMinutes(2)))
                        .orElseThrow();
            }
        }
        assertThat(run).isNotDone();
        assertThat(cli.ok("queue", "run", "--until-empty", "--check", "true")
                        .get("landed")
                        .asInt())
                .isEqualTo(2);

        assertThat(run.join().get("step").asText()).isEqualTo("green");
        assertThat(run.join().at("/fields/landed"))
                .map(JsonNode::asText)
                .containsExactlyInAnyOrder(
                        repo.resolve("main").value(), repo.resolve("main^").value());
        assertThat(repo.git("ls-tree", "--name-only", "main")).contains("a.txt", "b.txt");
        assertThat(cli.ok("task", "list").get("tasks").findValuesAsText("title"))
                .containsExactlyInAnyOrder("Make a test pass: tests/a.sh", "Make a test pass: tests/b.sh");
    }

    @Test
    void aBranchThatReadsAFieldWhichNoEarlierStepProducesFailsValidation() {
        cli.ok("workflow", "validate", REVIEW);
        String text = repo.read(REVIEW);
        long line =
                text.lines().takeWhile(each -> !each.contains("if: risk >= 7")).count() + 1;

        for (String field : List.of("coverage", "approved")) {
            repo.write(
                    REVIEW,
                    text.replace(
                            "- if: risk >= 7",
                            "- if: string(" + field + ") == 'x'\n        to: refused\n      - if: risk >= 7"));

            JsonNode problem =
                    cli.fails(2, "invalid", "workflow", "validate", REVIEW).at("/problems/0");
            assertThat(problem.get("line").asLong()).isEqualTo(line);
            assertThat(cli.run("workflow", "validate", REVIEW).err())
                    .contains("review.yaml:" + line + ":13: The field " + field);
        }
    }

    @Test
    void aChangedScriptIsShownUntilTheUserMigrates() {
        branch("risky", "auth/login.txt");
        String run = cli.json("workflow", "run", REVIEW, "--input", "change=risky")
                .json()
                .get("run")
                .asText();
        cli.ok("workflow", "answer", run, "ask.2", "--set", "approved=false");
        repo.write("review/note.sh", repo.read("review/note.sh") + "# Changed.\n");

        assertThat(cli.fails(3, "version-conflict", "workflow", "resume", run)
                        .get("difference")
                        .asText())
                .contains("note.sh", "+# Changed.");
        Cli.Result ended = cli.json("workflow", "resume", run, "--migrate");

        assertThat(ended.status() + " " + ended.json().get("step").asText()).isEqualTo("3 refused");
    }

    @Test
    void theCommandOfAKilledRunnerIsEndedBeforeItsEffectIsJudged() throws InterruptedException {
        repo.write("slow.yaml", """
                name: slow
                steps:
                  deploy:
                    run: [sh, -c, 'echo $$ > pid.new; mv pid.new pid; exec sleep 600']
                    once: true
                    next: done
                  done: {stop: succeeded}
                """);
        try (Child runner = cli.launch("workflow", "run", "slow.yaml", "--ttl", "2s")
                .spareDaemons()
                .start()) {
            while (!Files.exists(repo.path().resolve("pid"))) {
                assertThat(ProcessHandle.of(runner.pid())).isPresent();
                Thread.sleep(10);
            }
            ProcessHandle.of(runner.pid()).orElseThrow().destroyForcibly();
            runner.await();
        }
        ProcessHandle command =
                ProcessHandle.of(Long.parseLong(repo.read("pid").strip())).orElseThrow();
        assertThat(command.info().command()).isPresent();

        Cli.Result resumed = cli.json(
                "workflow", "resume", cli.ok("status").at("/runs/0/run").asText());

        assertThat(resumed.json().at("/questions/0/text").asText()).contains("Its runner stopped while it ran.");
        assertThat(command.info().command()).isEmpty();
    }

    @Test
    void theSchemaAcceptsTheExamplesAndRefusesWrongShapes() {
        var schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(cli.run("workflow", "schema").out());
        Predicate<String> fits = yaml -> schema.validate(
                        Json.write(new Load(LoadSettings.builder().build()).loadFromString(yaml)), InputFormat.JSON)
                .isEmpty();
        String text = repo.read(FIX_TESTS);

        assertThat(List.of(repo.read(REVIEW), text)).allMatch(fits);
        assertThat(List.of(
                        text.replace("max_visits", "visits"),
                        text.replace("again: bool", "again: flag"),
                        text.replace("agent: fixer", "run: ls"),
                        text.replace("next: test", "")))
                .noneMatch(fits);
    }

    @Test
    void otherCommandsLoadNeitherWorkflowsNorCel() throws IOException {
        Path loaded = root.resolve("loaded");
        List<String> words = new ArrayList<>(ThisProgram.command(Main.class));
        words.add(words.indexOf("-cp"), "-Xlog:class+load:file=" + loaded);
        words.add("status");

        assertThat(Launch.of(repo.path(), words).run().exit().succeeded()).isTrue();

        assertThat(Files.readAllLines(loaded))
                .anyMatch(line -> line.contains(" dev.coord.runtime.workflow.OpenRuns "))
                .noneMatch(line -> line.matches(".* (dev.coord.workflow|dev.cel|com.google)\\..*"));
    }

    private void branch(String name, String file) {
        repo.git("switch", "--quiet", "--create", name);
        repo.commit(file, "new\n");
        repo.git("switch", "--quiet", "main");
    }

    private String notes(String revision) {
        return repo.git("log", "-1", "--notes=review", "--format=%N", revision).strip();
    }
}
