package dev.coord.work;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.util.List;
import java.util.stream.Stream;

/** A step that prepares a new worktree. If one fails, the worktree is taken away again and its task is freed. */
public sealed interface PostCreate {
    /** Links a path that Git ignores, such as {@code node_modules}, to the same path in the main checkout. */
    record Symlink(String path) implements PostCreate {
        public Symlink {
            path = inside("symlink", path);
        }
    }

    /** Copies a file or directory that Git ignores, such as {@code .env}, from the main checkout. */
    record Copy(String path) implements PostCreate {
        public Copy {
            path = inside("copy", path);
        }
    }

    /** Runs a command in the worktree, with no shell, for at most 30 minutes. */
    record Run(List<String> command) implements PostCreate {
        public Run {
            command = List.copyOf(command);
            if (command.isEmpty()) {
                throw NotAppliedException.invalid("worktrees.post_create has an empty run step.", "Name a program.");
            }
        }
    }

    private static String inside(String step, String path) {
        List<String> segments = Stream.of(
                        Limits.line("path in worktrees.post_create", path).split("/"))
                .filter(segment -> !segment.isEmpty() && !segment.equals("."))
                .toList();
        if (path.startsWith("/")
                || segments.isEmpty()
                || segments.stream().anyMatch(s -> s.equals("..") || s.equalsIgnoreCase(".git"))) {
            throw NotAppliedException.invalid(
                    "worktrees.post_create cannot " + step + " " + Limits.quote(path)
                            + ": it is not a relative path inside the checkout.",
                    "Give a path that Git ignores, such as node_modules.");
        }
        return String.join("/", segments);
    }
}
