package dev.coord.workflow.definition;

import dev.coord.NotAppliedException;
import dev.coord.workflow.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A workflow that has passed every check. It is immutable, and safe for many threads. */
public final class Definition {
    /** The largest workflow file. */
    public static final int MOST_BYTES = 128 << 10;

    private final Path file;
    private final String text;
    private final Outline outline;
    private final Map<String, Type> types;
    private final Expressions expressions;
    private final ReadChecks reads;

    private Definition(Path file, String text, Outline outline, Map<String, Type> types, Problems problems) {
        this.file = file;
        this.text = text;
        this.outline = outline;
        this.types = types;
        this.expressions = new Expressions(types);
        this.reads = new ReadChecks(outline, expressions, problems);
        reads.requireFrom(outline.first(), Field.types(outline.inputs()).keySet(), problems);
    }

    /** Returns the workflow in this text, or nothing once {@code problems} says why. The file locates what it lists. */
    public static Optional<Definition> read(Path file, String text, Problems problems) {
        return new OutlineReader(file, problems)
                .read(text)
                .flatMap(outline -> {
                    // An expression cannot be judged while the types of its fields are in dispute.
                    Map<String, Type> types = FieldTable.of(outline, problems);
                    boolean typed = !problems.any();
                    new GraphChecks(outline, problems).run();
                    return typed ? Optional.of(new Definition(file, text, outline, types, problems)) : Optional.empty();
                })
                .filter(definition -> !problems.any());
    }

    /** Returns where the workflow is. */
    public Path file() {
        return file;
    }

    /** Returns the workflow's text. */
    public String text() {
        return text;
    }

    /** Returns what the workflow declares. */
    public Outline outline() {
        return outline;
    }

    /** Returns the type of a field, if the workflow has such a field. */
    public Optional<Type> typeOf(String field) {
        return Optional.ofNullable(types.get(field));
    }

    /**
     * Returns the value of one of this workflow's expressions.
     *
     * @throws NotAppliedException if it has none, as after a division by zero
     */
    public Object evaluate(LocatedText expression, Map<String, Object> fields) {
        return expressions.evaluate(expression.value(), fields);
    }

    /** Returns the reads that could miss their field in a run which stands at this step with these fields. */
    public List<Problem> problemsFrom(Step step, Set<String> fields) {
        Problems problems = new Problems(file.toString());
        reads.requireFrom(step, fields, problems);
        return problems.list();
    }
}
