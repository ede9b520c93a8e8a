package dev.coord.git.content;

import dev.coord.git.Git;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.RawPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Git attributes by which a repository says that what looks like a mistake in a path is meant. */
public final class Attributes {
    /** Exempts a path from coord's own checks of a change. */
    public static final String UNCHECKED = "coord-unchecked";

    static final String MARKER_SIZE = "conflict-marker-size";
    static final int USUAL_MARKER_SIZE = 7;

    private record Key(RawPath path, String attribute) {}

    private final Map<Key, String> values = new HashMap<>();

    private Attributes() {}

    /** Reads them as a commit or tree has them, with the repository's {@code info/attributes}. */
    public static Attributes in(Git git, String tree, Collection<RawPath> paths) {
        Attributes attributes = new Attributes();
        if (paths.isEmpty()) {
            return attributes;
        }
        Path scratch = Disk.io(() -> Files.createTempDirectory("coord-attributes-"));
        try {
            // Before Git 2.40, check-attr reads a tree only by way of an index.
            Git apart = git.withEnv("GIT_INDEX_FILE", scratch.resolve("index").toString());
            apart.run("-c", "core.splitIndex=false", "read-tree", "--no-recurse-submodules", tree);
            List<RawPath> fields = apart.feed(paths, "check-attr", "--cached", "-z", "--stdin", UNCHECKED, MARKER_SIZE)
                    .paths();
            for (int i = 0; i < fields.size(); i += 3) {
                attributes.values.put(
                        new Key(fields.get(i), fields.get(i + 1).bytes()),
                        fields.get(i + 2).bytes());
            }
            return attributes;
        } finally {
            Disk.delete(scratch);
        }
    }

    public boolean isChecked(RawPath path) {
        return !"set".equals(values.get(new Key(path, UNCHECKED)));
    }

    int markerSize(RawPath path) {
        String size = values.getOrDefault(new Key(path, MARKER_SIZE), "");
        return size.matches("\\d{1,9}") ? Integer.parseInt(size) : USUAL_MARKER_SIZE;
    }
}
