package dev.coord.git.worktree;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.Token;
import dev.coord.git.disk.Disk;
import dev.coord.task.TaskId;
import dev.coord.work.HandOver;
import dev.coord.work.Manifest;
import dev.coord.work.Worktree;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;

/** A worktree's manifest as text, in the format of {@link Properties}. */
final class ManifestFile {
    static final String NAME = "coord-manifest";

    private ManifestFile() {}

    static Optional<Worktree> read(WorktreeLocation location) {
        Path file = location.gitDir().resolve(NAME);
        return Disk.read(file).map(text -> parse(location.path(), text, file.toString()));
    }

    static void write(WorktreeLocation location, Worktree worktree) {
        Disk.write(location.gitDir().resolve(NAME), format(worktree));
    }

    static String format(Worktree worktree) {
        Manifest manifest = worktree.manifest();
        Properties fields = new Properties();
        fields.setProperty("agent", manifest.agent());
        fields.setProperty("branch", manifest.branch());
        fields.setProperty("token", manifest.token().toString());
        fields.setProperty("repository", manifest.repository());
        fields.setProperty("origin", worktree.origin().name());
        putAll(fields, "claim", manifest.claims());
        if (manifest.task() != null) {
            fields.setProperty("task", manifest.task().value());
        }
        HandOver handOver = worktree.handOver();
        if (handOver != null) {
            fields.setProperty("handover.branch", handOver.branch());
            fields.setProperty("handover.commit", handOver.commit().value());
            putAll(fields, "handover.left", handOver.leftInSnapshot());
            if (handOver.snapshot() != null) {
                fields.setProperty("handover.snapshot", handOver.snapshot());
            }
        }
        return PropertiesText.format(fields);
    }

    static Worktree parse(Path path, String text, String source) {
        try {
            Properties fields = PropertiesText.parse(text);
            String task = fields.getProperty("task");
            Manifest manifest = new Manifest(
                    required(fields, "agent"),
                    task == null ? null : new TaskId(task),
                    required(fields, "branch"),
                    new Token(Long.parseLong(required(fields, "token"))),
                    all(fields, "claim"),
                    required(fields, "repository"));
            String earlier = fields.getProperty("handover.branch");
            HandOver handOver = earlier == null
                    ? null
                    : new HandOver(
                            earlier,
                            new CommitId(required(fields, "handover.commit")),
                            fields.getProperty("handover.snapshot"),
                            all(fields, "handover.left"));
            return new Worktree(path, manifest, Worktree.Origin.valueOf(required(fields, "origin")), handOver);
        } catch (IllegalArgumentException e) {
            throw NotAppliedException.damaged(
                    "The manifest in " + source + " is damaged: " + e.getMessage(),
                    "Delete that file; the worktree's own files are not affected.",
                    e);
        }
    }

    private static String required(Properties fields, String name) {
        String value = fields.getProperty(name);
        if (value == null) {
            throw new IllegalArgumentException("it has no " + name);
        }
        return value;
    }

    private static void putAll(Properties fields, String name, List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            fields.setProperty(name + "." + i, values.get(i));
        }
    }

    private static List<String> all(Properties fields, String name) {
        return IntStream.iterate(0, i -> fields.containsKey(name + "." + i), i -> i + 1)
                .mapToObj(i -> required(fields, name + "." + i))
                .toList();
    }
}
