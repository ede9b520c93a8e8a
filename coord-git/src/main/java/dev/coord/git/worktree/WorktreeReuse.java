package dev.coord.git.worktree;

import dev.coord.CommitId;
import dev.coord.Token;
import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.work.Manifest;
import dev.coord.work.Worktree;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The passing of a worktree to its task's next holder as it is, with its ignored files. */
record WorktreeReuse(WorktreeLocation location) {
    private static final String MARK = "coord-reusable";
    private static final String FORMER_TOKENS = "coord-former-tokens";

    /** Returns the worktree of a branch, if that is marked and still on the branch. */
    static Optional<GitCheckout> marked(GitRepository repository, String branch) {
        return WorktreeLocation.all(repository).stream()
                .filter(location -> Disk.exists(location.gitDir().resolve(MARK)))
                .flatMap(location -> GitCheckout.of(location).stream())
                .filter(checkout -> checkout.worktree().origin() == Worktree.Origin.CREATED
                        && checkout.worktree().manifest().branch().equals(branch)
                        && !checkout.isHalfRemoved())
                .filter(checkout -> checkout.changes()
                        .filter(changes -> branch.equals(changes.branch())
                                && (changes.operation() == null
                                        || changes.operation().equals("merge")))
                        .isPresent())
                .findAny();
    }

    void mark() {
        if (location.isIntact()) {
            Disk.write(location.gitDir().resolve(MARK), "");
        }
    }

    List<Token> formerTokens() {
        return Disk.read(location.gitDir().resolve(FORMER_TOKENS))
                .orElse("")
                .lines()
                .map(line -> new Token(Long.parseLong(line)))
                .toList();
    }

    /** Moves {@code HEAD} alone to a new branch at the same commit, which a merge in progress allows. */
    void takeOver(Manifest former, String branch, CommitId head) {
        Disk.delete(location.gitDir().resolve(MARK));
        Disk.write(
                location.gitDir().resolve(FORMER_TOKENS),
                Stream.concat(formerTokens().stream(), Stream.of(former.token()))
                        .map(token -> token + "\n")
                        .collect(Collectors.joining()));
        location.git().run("branch", "--no-track", "--", branch, head.value());
        location.git().run("symbolic-ref", "HEAD", "refs/heads/" + branch);
    }

    /** Takes back a {@link #takeOver} that never got as far as the new manifest. */
    void giveBack(Manifest former, String branch) {
        if (location.git().ask("symbolic-ref", "--quiet", "HEAD").equals(Optional.of("refs/heads/" + branch))) {
            location.git().run("symbolic-ref", "HEAD", "refs/heads/" + former.branch());
        }
        Disk.write(
                location.gitDir().resolve(FORMER_TOKENS),
                formerTokens().stream()
                        .filter(token -> !token.equals(former.token()))
                        .map(token -> token + "\n")
                        .collect(Collectors.joining()));
    }
}
