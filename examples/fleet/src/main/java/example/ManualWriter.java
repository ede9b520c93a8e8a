package example;

import dev.coord.fleet.Attempt;
import dev.coord.fleet.TaskHandler;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Ending;
import dev.coord.task.TaskSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Stands in for an agent. It splits a manual into pages, asks what it cannot know, and writes the index last. */
public class ManualWriter implements TaskHandler {
    /** The data of the manual's task. */
    public record Outline(List<String> pages) {}

    /** The result of a page's task. */
    public record Written(String file) {}

    @Override
    public Ending handle(Attempt attempt) throws IOException {
        Optional<Outline> outline = attempt.task().data(Outline.class);
        if (outline.isEmpty()) {
            return writePage(attempt);
        }
        if (attempt.dependencies().isEmpty()) {
            return Ending.split(outline.get().pages().stream().map(TaskSpec::of).toList());
        }
        List<String> files = attempt.dependencies().stream()
                .map(page -> page.result(Written.class).orElseThrow().file())
                .toList();
        Files.write(attempt.worktree().resolve("index.md"), files);
        return Ending.done("Listed the pages.");
    }

    private static Ending writePage(Attempt attempt) throws IOException {
        String page = attempt.task().id().value();
        Optional<String> answer = attempt.earlier().stream()
                .map(AttemptRecord::answer)
                .filter(Objects::nonNull)
                .findFirst();
        if (page.equals("licence") && answer.isEmpty()) {
            return Ending.question("Which licence?");
        }
        Files.writeString(attempt.worktree().resolve(page + ".md"), answer.orElse("About " + page) + "\n");
        return Ending.done("Wrote the page.").withResult(new Written(page + ".md"));
    }
}
