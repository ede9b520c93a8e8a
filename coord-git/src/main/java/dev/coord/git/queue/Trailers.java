package dev.coord.git.queue;

import dev.coord.CommitId;
import dev.coord.spi.repository.Change;
import java.util.ArrayList;
import java.util.List;

/** The trailers of a landed commit. */
final class Trailers {
    static final String AGENT = "Coord-Agent";
    static final String TASK = "Coord-Task";
    static final String ENTRY = "Coord-Entry";

    /** On a squash, the entry's own commit. */
    static final String SOURCE = "Coord-Source";

    /** On a squash, each root of the entry's commits, by which a branch that shares any of them is recognised. */
    static final String SQUASHED = "Coord-Squashed";

    private Trailers() {}

    /** Returns the message of a change's commit on the target; {@code roots} is empty for a merge. */
    static String message(Change change, List<CommitId> roots) {
        List<String> lines = new ArrayList<>(List.of(change.title(), "", line(AGENT, change.agent())));
        if (change.task() != null) {
            lines.add(line(TASK, change.task()));
        }
        lines.add(line(ENTRY, change.entry()));
        if (!roots.isEmpty()) {
            lines.add(line(SOURCE, change.commit()));
            roots.forEach(root -> lines.add(line(SQUASHED, root)));
        }
        return String.join("\n", lines) + "\n";
    }

    static String line(String key, Object value) {
        return key + ": " + value;
    }

    /** Returns the placeholder that prints a trailer's value in a {@code --format}. */
    static String format(String key) {
        return "%(trailers:key=" + key + ",valueonly,separator=%x2C)";
    }
}
