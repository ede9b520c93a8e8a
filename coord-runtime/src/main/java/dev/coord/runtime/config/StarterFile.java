package dev.coord.runtime.config;

import dev.coord.NotAppliedException;
import dev.coord.queue.QueueSettings;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a first {@code coord.yaml}, with the check that the repository's build files suggest. */
public final class StarterFile {
    private static final List<Map.Entry<String, String>> CHECKS = List.of(
            Map.entry("mvnw", "[./mvnw, -B, -q, verify]"),
            Map.entry("gradlew", "[./gradlew, check]"),
            Map.entry("pom.xml", "[mvn, -B, -q, verify]"),
            Map.entry("package.json", "[npm, test]"),
            Map.entry("Cargo.toml", "[cargo, test]"),
            Map.entry("go.mod", "[go, test, ./...]"),
            Map.entry("pyproject.toml", "[python3, -m, pytest]"));

    private static final String TEMPLATE = """
            # Settings for coord. Every key is optional. Commit this file: the merger reads it from the target's tip.

            # target: main
            # remote: origin

            queue:
              # What must pass on the merged state before a change lands. Write `checks: []` for none.
            %s
            # worktrees:
            #   post_create:
            #     - symlink: node_modules
            #     - copy: .env
            """;

    private StarterFile() {}

    /** Writes the file in a repository's root, and returns its path. It never replaces one. */
    public static Path write(Path root) {
        Optional<String> command = CHECKS.stream()
                .filter(check -> Files.exists(root.resolve(check.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
        String checks = "checks:\n  - name: tests\n    run: " + command.orElse("[make, test]") + "\n";
        if (command.filter(words -> words.contains("npm")).isPresent()) {
            checks = "setup: [npm install --no-package-lock]\n" + checks;
        }
        Path file = root.resolve(QueueSettings.FILE);
        try {
            return Files.writeString(
                    file,
                    TEMPLATE.formatted(checks.replaceAll("(?m)^", command.isPresent() ? "  " : "  # ")),
                    StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw NotAppliedException.invalid(file + " already exists.", "Edit it, or delete it first.");
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    file + " cannot be written: " + e.getMessage(), "Check the directory's permissions.", e);
        }
    }
}
