package dev.coord.git.queue;

import dev.coord.CommitId;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The objects of Git LFS. It uploads them from a {@code pre-push} hook, which it cannot install where another has that
 * name, and it skips those of commits that the remote already has. So a submission uploads them itself, by their ids.
 */
record LargeFiles(GitRepository repository, String remote) {
    private static final int IN_ONE_CALL = 1000;

    /** The specification of Git LFS keeps a pointer under this size. */
    private static final int POINTER_BYTES = 1024;

    private static final Pattern OBJECT_ID = Pattern.compile("(?m)^oid sha256:([0-9a-f]{64})$");

    /** Uploads what this clone holds of the objects in a commit's history since the target's tip. */
    void upload(CommitId commit, CommitId tip) {
        Git git = repository.git();
        Path objects = repository
                .commonDir()
                .resolve(git.ask("config", "lfs.storage").orElse("lfs"))
                .resolve("objects");
        if (!Files.isDirectory(objects)) {
            return;
        }
        // One that is not here came from the server, or was never this clone's to upload.
        List<String> held = pointedAt(commit, tip).stream()
                .filter(id -> Files.exists(objects.resolve(id.substring(0, 2) + "/" + id.substring(2, 4) + "/" + id)))
                .toList();
        for (List<String> ids : inCalls(held)) {
            List<String> words = new ArrayList<>(List.of("lfs", "push", "--object-id", "--", remote));
            words.addAll(ids);
            git.succeeded(git.transfer(words.toArray(String[]::new)), "lfs", "push", remote);
        }
    }

    private Set<String> pointedAt(CommitId commit, CommitId tip) {
        Git git = repository.git();
        List<String> small = git.run(
                        "rev-list",
                        "--objects",
                        "--no-object-names",
                        "--missing=allow-any",
                        "--filter=object:type=blob",
                        "--filter=blob:limit=" + POINTER_BYTES,
                        "--filter-provided-objects",
                        commit.value(),
                        "^" + tip)
                .output()
                .lines()
                .toList();
        Set<String> ids = new TreeSet<>();
        for (List<String> blobs : inCalls(small)) {
            OBJECT_ID
                    .matcher(git.feed(String.join("\n", blobs) + "\n", "cat-file", "--batch")
                            .output())
                    .results()
                    .forEach(match -> ids.add(match.group(1)));
        }
        return ids;
    }

    private static List<List<String>> inCalls(List<String> all) {
        List<List<String>> calls = new ArrayList<>();
        for (int from = 0; from < all.size(); from += IN_ONE_CALL) {
            calls.add(all.subList(from, Math.min(all.size(), from + IN_ONE_CALL)));
        }
        return calls;
    }
}
