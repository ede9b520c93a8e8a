package dev.coord.git.worktree;

import dev.coord.git.Git;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** A private copy of a worktree's index, through which Git can be asked anything without disturbing the worktree. */
final class IndexCopy implements AutoCloseable {
    private final Site site;
    private final Path file;
    private final Git git;

    IndexCopy(Site site) {
        this.site = site;
        file = site.gitDir().resolve("coord-index-" + UUID.randomUUID());
        git = site.git().withEnv("GIT_INDEX_FILE", file.toString());
        Path index = site.gitDir().resolve("index");
        if (Disk.exists(index)) {
            // The copy keeps the time of the original, by which Git knows whose timestamps it cannot trust.
            Disk.copy(index, file);
        }
    }

    Git git() {
        return git;
    }

    /** Clears the marks that make Git overlook a file, and returns the files whose edits they hid. */
    List<String> revealHiddenEdits() {
        List<String> assumed = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        for (String entry : git.run("ls-files", "-v", "-z").fields()) {
            String path = entry.substring(2);
            if (Character.isLowerCase(entry.charAt(0))) {
                assumed.add(path);
            }
            // A sparse checkout marks the files that it leaves out, and their absence is no edit.
            if (Character.toUpperCase(entry.charAt(0)) == 'S'
                    && Disk.exists(site.path().resolve(path))) {
                skipped.add(path);
            }
        }
        if (assumed.isEmpty() && skipped.isEmpty()) {
            return List.of();
        }
        git.feed(terminated(assumed), "update-index", "--no-assume-unchanged", "-z", "--stdin");
        git.feed(terminated(skipped), "update-index", "--no-skip-worktree", "-z", "--stdin");
        Set<String> marked = new HashSet<>(assumed);
        marked.addAll(skipped);
        return git.run("ls-files", "--modified", "-z").fields().stream()
                .filter(marked::contains)
                .toList();
    }

    static String terminated(List<String> fields) {
        return fields.stream().map(field -> field + "\0").collect(Collectors.joining());
    }

    @Override
    public void close() {
        Disk.delete(file);
    }
}
