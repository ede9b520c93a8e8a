package dev.coord.git.queue;

import dev.coord.CommitId;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.git.process.RawPath;
import dev.coord.queue.MergeStrategy;
import dev.coord.spi.repository.Change;
import dev.coord.spi.repository.Lineage;
import dev.coord.spi.repository.Stacked;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Merges commits without a checkout, with the repository's own attributes and merge drivers. */
final class Merges {
    /** A merged tree, or the files that stand in the way of one. */
    record Merge(@Nullable String tree, List<String> conflicts) {}

    private record Dated(CommitId commit, long seconds) {}

    private final Git git;
    private final History history;

    /** The next candidate is nearly always built on the last. */
    private volatile @Nullable Dated last;

    Merges(Git git, History history) {
        this.git = git;
        this.history = history;
    }

    /** Returns nothing if a commit is missing, or the two share no history. */
    Optional<Merge> merge(CommitId ours, CommitId theirs) {
        String[] words = {
            "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours.value(), theirs.value()
        };
        Finished merged = git.attempt(words);
        List<String> fields = merged.fields();
        if (merged.exit().succeeded()) {
            return Optional.of(new Merge(fields.get(0), List.of()));
        }
        if (merged.exitedWith(1) && !fields.isEmpty()) {
            return Optional.of(
                    new Merge(null, fields.stream().skip(1).distinct().toList()));
        }
        if (!history.has(theirs) || !git.test("merge-base", ours.value(), theirs.value())) {
            return Optional.empty();
        }
        throw git.failure(merged, words);
    }

    Stacked stack(CommitId onto, Change change) {
        Merge merge = merge(onto, change.commit()).orElse(null);
        if (merge == null) {
            return new Stacked.Unusable(
                    history.has(change.commit())
                            ? "It shares no history with the target."
                            : "Its commit " + change.commit() + " is not in the merger's repository.");
        }
        Lineage squashing = change.strategy() == MergeStrategy.SQUASH ? history.lineage(change.commit(), onto) : null;
        if (squashing != null && squashing.squashed() != null) {
            return new Stacked.AlreadySquashed(squashing.squashed());
        }
        if (merge.tree() == null) {
            return new Stacked.Conflict(merge.conflicts());
        }
        List<String> paths = RawPath.shown(history.changedPaths(onto.value(), merge.tree()));
        return paths.isEmpty()
                ? new Stacked.NothingToAdd()
                : new Stacked.Merged(commit(merge.tree(), onto, change, squashing), paths);
    }

    /** The date comes from the arguments, not from a clock, so that building a candidate again gives the same commit. */
    private CommitId commit(String tree, CommitId onto, Change change, @Nullable Lineage squashing) {
        long seconds = Math.max(change.submittedAt().getEpochSecond(), dateOf(onto));
        String date = "@" + seconds + " +0000";
        Git dated = git.withEnv("GIT_AUTHOR_DATE", date).withEnv("GIT_COMMITTER_DATE", date);
        List<String> words = new ArrayList<>(List.of("-c", "i18n.commitEncoding=UTF-8", "commit-tree", tree));
        words.addAll(List.of("-p", onto.value()));
        if (squashing == null) {
            words.addAll(List.of("-p", change.commit().value()));
        } else {
            List<String> author = history.rows(
                            List.of("%an", "%ae"), "-1", change.commit().value())
                    .get(0);
            if (!author.get(0).isBlank()) {
                dated = dated.withEnv("GIT_AUTHOR_NAME", author.get(0)).withEnv("GIT_AUTHOR_EMAIL", author.get(1));
            }
        }
        String message = Trailers.message(change, squashing == null ? List.of() : squashing.roots());
        CommitId made =
                new CommitId(dated.feed(message, words.toArray(String[]::new)).line());
        last = new Dated(made, seconds);
        return made;
    }

    private long dateOf(CommitId commit) {
        Dated known = last;
        return known != null && known.commit().equals(commit)
                ? known.seconds()
                : Long.parseLong(history.rows(List.of("%ct"), "-1", commit.value())
                        .get(0)
                        .get(0));
    }
}
