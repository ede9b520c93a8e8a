package dev.coord.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValidateTest {
    /** Each case below changes one thing in it. */
    private static final String VALID = """
            name: sample
            inputs: {base: string, shards: list<int>}
            agents: {fixer: }
            steps:
              scan:
                run: ./scan
                with: [base]
                produces: {risk: int}
                next:
                  - {if: risk > 3, to: checks}
                  - to: done
                on_failure: broken
              checks:
                parallel:
                  lint: {run: ./lint, produces: {warnings: int}}
                  unit: {handler: unit, produces: {passed: bool}}
                next: mend
              mend:
                each: {shard: shards}
                parallel:
                  fix: {task: Mend it, agent: fixer, with: {n: shard + warnings}, produces: {commit: string}}
                max_visits: 2
                next: scan
                on_exhausted: broken
              done: {stop: succeeded, with: [risk]}
              broken: {stop: failed, with: [failure]}
            """;

    @TempDir
    Path dir;

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("risk > 3", "riks > 3", "10:14", "The field riks is read here", "Did you mean risk?"),
                arguments(
                        "risk > 3",
                        "passed",
                        "10:14",
                        "passed is read here, but is not produced on the path scan.",
                        "once checks has succeeded"),
                arguments(
                        "with: [risk]",
                        "with: [warnings]",
                        "25:34",
                        "not produced on the path scan -> done",
                        "input with a default"),
                arguments(
                        "with: [failure]",
                        "with: [risk]",
                        "26:33",
                        "not produced on the path scan -> broken",
                        "once scan has succeeded"),
                arguments("with: [base]", "with: [risk]", "7:12", "not produced on the path scan.", "once scan"),
                arguments("with: [risk]", "with: [failure]", "25:34", "The field failure", "only after an on_failure"),
                arguments("with: [risk]", "with: [shard]", "25:34", "The field shard", "Only the members"),
                arguments(
                        "handler: unit,", "handler: unit, with: [warnings],", "16:36", "scan -> checks", "once checks"),
                arguments("risk > 3", "'shards.all(s, s > warnings)'", "10:14", "The field warnings", "once checks"),
                arguments(
                        "risk > 3",
                        "'shards.all(warnings, .warnings > 0)'",
                        "10:14",
                        "The field warnings",
                        "once checks"),
                arguments("risk > 3", "base > 3", "10:14", "types in \"base > 3\" do not agree", "base is string"),
                arguments("risk > 3", "'{1: true}[risk]'", "10:14", "makes a map", "condition"),
                arguments("risk > 3", "'google.protobuf.Struct{}[base]'", "10:14", "makes a map", "condition"),
                arguments("risk > 3", "dyn(base).size > 3", "10:14", "no field has parts", "by itself"),
                arguments("risk > 3", "steps.scan.risk > 3", "10:14", "no field has parts", "by itself"),
                arguments("risk > 3", "len(base) > 3", "10:14", "no function len", "size"),
                arguments("run: ./scan", "run: ['']", "6:10", "must be a command", "Give"),
                arguments("run: ./scan", "run: \"./scan \\0\"", "6:10", "NUL", "Remove"),
                arguments("name: sample", "name:\u00A0sample", "2:7", "not valid YAML", "Line 1 has a no-break space"),
                arguments("risk > 3", "risk + 3", "10:14", "is int, not bool", "Compare"),
                arguments("risk > 3", "risk >", "10:14", "not valid CEL", "Write an expression"),
                arguments(
                        "{passed: bool}", "{risk: bool}", "16:40", "risk is bool here, but int on line 8", "one type"),
                arguments("{passed: bool}", "{passed: boolean}", "16:48", "no type \"boolean\"", "Did you mean bool?"),
                arguments(
                        "{passed: bool}",
                        "{warnings: int}",
                        "16:40",
                        "Two parallel steps of checks write warnings",
                        "of its own"),
                arguments("next: mend", "next: mned", "17:11", "no step \"mned\"", "Did you mean mend?"),
                arguments("agent: fixer", "agent: fixr", "21:35", "no agent \"fixr\"", "Did you mean fixer?"),
                arguments("to: done", "to: checks", "25:3", "done cannot be reached", "Lead an edge"),
                arguments("- to: done", "- {if: risk < 1, to: done}", "11:28", "have no default", "no if"),
                arguments("- to: done", "- to: done\n      - to: checks", "12:13", "after the default", "last"),
                arguments(
                        "    max_visits: 2\n    next: scan\n    on_exhausted: broken",
                        "    next: scan",
                        "5:3",
                        "scan -> checks -> mend -> scan has no bound",
                        "max_visits"),
                arguments(
                        "on_exhausted: broken",
                        "on_exhausted: checks",
                        "13:3",
                        "checks -> mend -> checks has no bound",
                        "lead out"),
                arguments("on_failure: broken", "on_failure: scan", "5:3", "scan -> scan has no bound", "max_visits"),
                arguments("{shard: shards}", "{shard: base}", "19:19", "not a list field", "list<T>"),
                arguments("on_failure:", "onfailure:", "12:5", "nearest known key is on_failure", "The keys here"),
                arguments("run: ./scan", "run: ./scan | tee log", "6:10", "no shell runs it", "script"),
                arguments("run: ./scan", "run: ./scan\n    verify: ./look", "7:5", "runs once", "once: true"),
                arguments("run: ./scan", "run: ./scan\n    timeout: 30", "7:14", "30", "s"),
                arguments("max_visits: 2", "max_visits: 0", "22:17", "out of range", "1 to 1000"),
                arguments("base: string", "base: {type: int, default: many}", "2:37", "default of base", "Change"),
                arguments("agents:", "files: [gone.lock]\nagents:", "3:9", "gone.lock", "path"),
                arguments("  unit: {", "  scan: {", "16:7", "Another step is called scan", "of its own"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsNamedWithItsPlaceAndASuggestion(
            String before, String after, String place, String message, String hint) throws IOException {
        assertThat(validate(VALID.replace(before, after))).singleElement().satisfies(problem -> {
            assertThat(problem.toString()).startsWith(dir.resolve("flow.yaml") + ":" + place + ": ");
            assertThat(problem.message()).contains(message);
            assertThat(problem.hint()).contains(hint);
        });
    }

    @Test
    void onePassReportsEveryMistakeInOrder() throws IOException {
        assertThat(validate(VALID.replace("agent: fixer", "agent: nobody").replace("risk > 3", "score > 3")))
                .extracting(Problem::line)
                .containsExactly(10, 21);
    }

    @Test
    void aMacrosVariableIsNoField() throws IOException {
        assertThat(validate(VALID.replace("risk > 3", "'shards.exists(warnings, warnings > risk)'")))
                .isEmpty();
    }

    @Test
    void lineEndsAndAByteOrderMarkChangeNothing() throws IOException {
        String wrong = VALID.replace("risk > 3", "riks > 3");
        UnaryOperator<String> windows = text -> "\uFEFF" + text.replace("\n", "\r\n");

        assertThat(validate(windows.apply(VALID))).isEmpty();
        assertThat(validate(windows.apply(wrong))).isNotEmpty().isEqualTo(validate(wrong));
    }

    @Test
    void oversizedNestedAndAliasHeavyFilesAreRefused() throws IOException {
        String laughs = IntStream.range(1, 30)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d, *a%d]\n".formatted(i, i, i - 1, i - 1, i - 1))
                .collect(Collectors.joining("", "a0: &a0 lol\n", ""));
        String steps = IntStream.range(0, 257)
                .mapToObj(i -> "  s" + i + ": {stop: failed}\n")
                .collect(Collectors.joining());

        assertThatThrownBy(() -> validate(VALID + "#".repeat(200_000)))
                .hasMessageContaining("larger than 131072 bytes");
        assertThat(validate("steps: " + "[".repeat(100_000)))
                .singleElement()
                .asString()
                .contains("nested more than 64");
        assertThat(validate(laughs)).singleElement().asString().contains("Aliases add more than");
        assertThat(validate("name: long\nsteps:\n" + steps))
                .singleElement()
                .asString()
                .contains("the limit is 256");
        assertThat(validate(VALID.replace("risk > 3", "(".repeat(2000) + "true" + ")".repeat(2000))))
                .singleElement()
                .asString()
                .contains("not valid CEL");
        assertThat(validate(VALID.replace("risk > 3", "1" + "+1".repeat(2000) + ">0")))
                .singleElement()
                .asString()
                .contains("not valid CEL");
    }

    @Test
    void theGraphKeepsUsersTextAsText() {
        String chart = Workflow.parse(
                        dir.resolve("flow.yaml"),
                        VALID.replace("risk > 3", "'base == \"<b>\"'").replace("done", "end"))
                .mermaid();

        assertThat(chart.lines().map(String::strip))
                .contains(
                        "flowchart TD",
                        "s0 -->|\"base == #34;#60;b#62;#34;\"| s1",
                        "s6([\"end\"])",
                        "s4 -.->|on_exhausted| s7",
                        "subgraph s1 [\"checks\"]");
    }

    private List<Problem> validate(String text) throws IOException {
        return Workflow.validate(Files.writeString(dir.resolve("flow.yaml"), text));
    }
}
