package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.READ_ONLY;
import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.queue.AttributedLine;
import dev.coord.queue.Attribution;
import dev.coord.queue.EntryId;
import dev.coord.queue.MergeQueue;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.task.TaskId;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code coord blame}. */
final class BlameOperations {
    private static final String UNKNOWN = "unknown";

    record Question(
            @Param(value = "A file, from the repository's root.", form = POSITIONAL) @Nullable
            String path,

            @Param("The commit to look in, by default the target's tip; without a path, the commit to attribute.")
            @Nullable
            String commit,

            @Param("Only this line.") @Nullable Integer line,
            @Param(QueueOperations.TARGET) @Nullable String target) {}

    /** A line of a file, or with no number and no text a whole commit. */
    record Blamed(
            @Nullable Integer line,
            @Nullable String text,
            CommitId commit,
            String agent,
            @Nullable TaskId task,
            @Nullable EntryId entry,
            Attribution.Evidence evidence) {
        static Blamed of(@Nullable Integer line, @Nullable String text, Attribution who) {
            return new Blamed(
                    line,
                    text,
                    who.commit(),
                    Objects.requireNonNullElse(who.agent(), UNKNOWN),
                    who.task(),
                    who.entry(),
                    who.evidence());
        }
    }

    record Lines(String path, List<Blamed> lines) {}

    private BlameOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(Operation.named("blame", "Say which agent and task made each line of a file, or a commit.")
                .answers(Question.class, BlameOperations::blame)
                .with(TOOL, READ_ONLY)
                .text(result -> result instanceof Lines file ? table(file) : TextTable.fields(result)));
    }

    private static Record blame(Call call, Question in) {
        MergeQueue queue = QueueOperations.queue(call, in.target);
        if (in.path == null) {
            if (in.commit == null || in.line != null) {
                throw NotAppliedException.invalid(
                        "blame needs a file, or only a commit.", "Give PATH, or --commit REVISION.");
            }
            return Blamed.of(null, null, queue.blameCommit(in.commit));
        }
        String path = fromRoot(call, in.path);
        List<AttributedLine> lines = in.commit == null ? queue.blame(path) : queue.blame(path, in.commit);
        if (in.line != null && (in.line < 1 || in.line > lines.size())) {
            throw NotAppliedException.notFound(path + " has no line " + in.line + ".", "It has " + lines.size() + ".");
        }
        return new Lines(
                path,
                lines.stream()
                        .filter(line -> in.line == null || line.line() == in.line)
                        .map(line -> Blamed.of(line.line(), line.text(), line.attribution()))
                        .toList());
    }

    /** As with Git, a path may also be absolute, or name a file in the current directory. */
    private static String fromRoot(Call call, String typed) {
        File file = new File(typed).isAbsolute()
                ? new File(typed)
                : new File(call.directory().toFile(), typed);
        File directory = file.getParentFile();
        if (!file.isFile() || directory == null) {
            return typed;
        }
        try {
            Path real = directory.toPath().toRealPath();
            return GitCoord.checkoutAround(real)
                    .map(root -> root.relativize(real.resolve(file.getName()))
                            .toString()
                            .replace(File.separatorChar, '/'))
                    .orElse(file.getName());
        } catch (IOException e) {
            return typed;
        }
    }

    private static String table(Lines file) {
        List<String> who = TextTable.of(
                        file.lines,
                        "",
                        "COMMIT AGENT TASK LINE",
                        line -> TextTable.cells(
                                line.commit.abbreviated(),
                                line.agent,
                                line.task,
                                String.format(Locale.ROOT, "%4d", line.line)))
                .lines()
                .toList();
        return IntStream.range(0, who.size())
                .mapToObj(i -> i == 0 ? who.get(i) : who.get(i) + "  " + file.lines.get(i - 1).text)
                .collect(Collectors.joining("\n"));
    }
}
