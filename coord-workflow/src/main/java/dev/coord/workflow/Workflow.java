package dev.coord.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.core.json.Json;
import dev.coord.runtime.text.UserFiles;
import dev.coord.workflow.definition.*;
import dev.coord.workflow.definition.Definition;
import dev.coord.workflow.definition.Mermaid;
import dev.coord.workflow.definition.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A workflow file that has passed every check, with the files that it lists as they were when it was loaded. It is
 * immutable, and safe for many threads.
 */
public final class Workflow {
    final Definition definition;

    private Workflow(Definition definition) {
        this.definition = definition;
    }

    /**
     * Reads and checks a workflow.
     *
     * @throws RefusedException with {@code invalid} and the detail {@code problems}, if it is wrong
     * @throws NotAppliedException if the file is missing, too large or not UTF-8
     */
    public static Workflow load(Path file) {
        return parse(file, UserFiles.text(file, Definition.MOST_BYTES));
    }

    /** Does what {@link #load} does with a text at hand. The file need not exist; it locates the files that are listed. */
    public static Workflow parse(Path file, String text) {
        Path absolute = file.toAbsolutePath().normalize();
        Problems problems = new Problems(absolute.toString());
        return Definition.read(
                        absolute, UserFiles.plain(Limits.text("workflow", text, Definition.MOST_BYTES)), problems)
                .map(definition -> Outcome.ok(new Workflow(definition)))
                .orElseGet(() -> Outcome.refused(refusal(problems.list())))
                .orElseThrow();
    }

    /**
     * Returns what is wrong with a workflow, in the file's order; nothing if {@link #load} would accept it.
     *
     * @throws NotAppliedException if the file is missing, too large or not UTF-8
     */
    public static List<Problem> validate(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        Problems problems = new Problems(absolute.toString());
        Definition.read(absolute, UserFiles.text(file, Definition.MOST_BYTES), problems);
        return problems.list();
    }

    /** Returns the JSON Schema of workflow files, for editors. It knows their shape, and nothing of paths or types. */
    public static String schema() {
        try (InputStream in = requireNonNull(Workflow.class.getResourceAsStream("workflow.schema.json"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns its name. */
    public String name() {
        return definition.outline().name();
    }

    /** Returns the absolute path of its file. */
    public Path file() {
        return definition.file();
    }

    /** Returns its steps and edges as a Mermaid flowchart. */
    public String mermaid() {
        return Mermaid.of(definition.outline());
    }

    private static Refusal refusal(List<Problem> problems) {
        return Refusal.of(
                        ErrorCode.INVALID,
                        problems.stream().map(Problem::toString).collect(Collectors.joining("\n")),
                        "Mend " + (problems.size() == 1 ? "this problem" : "these " + problems.size() + " problems")
                                + "; nothing has run.")
                .with("problems", problems.stream().map(Json::plain).toList());
    }
}
