package dev.coord.cli.demo;

import dev.coord.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Stands in for a model: it edits the files of the directory that {@code coord run} starts it in. */
public final class ScriptedAgent {
    private ScriptedAgent() {}

    /** Follows steps: {@code write FILE TEXT}, {@code replace FILE OLD NEW}, {@code commit MESSAGE} and {@code hang}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Deque<String> steps = new ArrayDeque<>(List.of(arguments));
        while (!steps.isEmpty()) {
            switch (steps.remove()) {
                case "write" -> DemoDirectory.write(Path.of(steps.remove()), steps.remove());
                case "replace" -> {
                    Path file = Path.of(steps.remove());
                    DemoDirectory.write(file, Files.readString(file).replace(steps.remove(), steps.remove()));
                }
                case "commit" -> {
                    Git git = Git.in(Path.of("").toAbsolutePath());
                    git.run("add", "--all");
                    git.run("commit", "--message", steps.remove());
                }
                case "hang" -> {
                    System.out.println("hanging");
                    Thread.sleep(Duration.ofMinutes(10).toMillis());
                }
                default -> throw new IllegalArgumentException(Arrays.toString(arguments));
            }
        }
    }
}
