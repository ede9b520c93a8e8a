package dev.coord.git.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.CommitId;
import dev.coord.task.TaskId;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The refs on a remote that hold unfinished work, one for each branch of a task. */
public record PushedSnapshots(Remote remote) {
    private static final String REFS = "refs/coord/unfinished/";

    /** Replaces a branch's snapshot. */
    public void push(TaskId task, String branch, CommitId snapshot) {
        remote.push(List.of("--no-verify"), List.of("+" + snapshot + ":" + ref(task, branch)));
    }

    /** Brings a branch's snapshot to this machine, if it has one. */
    public Optional<CommitId> fetch(TaskId task, String branch) {
        String ref = ref(task, branch);
        Optional<CommitId> snapshot =
                Optional.ofNullable(remote.refs(ref).get(ref)).map(CommitId::new);
        snapshot.ifPresent(commit -> remote.obtain(commit, ref));
        return snapshot;
    }

    void drop(List<TaskId> tasks) {
        List<String> deletions = remote.refs(REFS + "*").keySet().stream()
                .filter(ref -> tasks.stream().anyMatch(task -> ref.startsWith(prefix(task))))
                .map(ref -> ":" + ref)
                .toList();
        if (!deletions.isEmpty()) {
            remote.push(List.of("--no-verify"), deletions);
        }
    }

    private static String ref(TaskId task, String branch) {
        return prefix(task) + digest(branch);
    }

    private static String prefix(TaskId task) {
        return REFS + digest(task.value()) + "/";
    }

    /** A task's id may hold what a ref's name cannot, and one branch's name may be a directory of another's. */
    private static UUID digest(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }
}
