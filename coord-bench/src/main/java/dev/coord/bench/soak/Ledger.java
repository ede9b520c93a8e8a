package dev.coord.bench.soak;

import dev.coord.git.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** What the workers were told, noted as soon as they were told it, on a disk that is not filled. */
record Ledger(Path file) {
    /** An event with this name was acknowledged. */
    static final String APPLIED = "applied";

    /** An event with this name was said to be certainly not applied. */
    static final String NOT_APPLIED = "not-applied";

    /** A mutex was granted with this token to this agent. */
    static final String GRANTED = "granted";

    /** This file was written in a worktree. */
    static final String WROTE = "wrote";

    /** A call threw something other than one of coord's own errors. */
    static final String CRASHED = "crashed";

    void note(String kind, String what) {
        Disk.io(() -> Files.writeString(
                file,
                kind + " " + what.replace('\n', ' ') + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND));
    }

    List<String> all(String kind) {
        return Disk.readIfRegular(file)
                .orElse("")
                .lines()
                .filter(line -> line.startsWith(kind + " "))
                .map(line -> line.substring(kind.length() + 1))
                .toList();
    }
}
