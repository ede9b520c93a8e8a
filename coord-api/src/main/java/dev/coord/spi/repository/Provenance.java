package dev.coord.spi.repository;

import dev.coord.CommitId;
import dev.coord.queue.EntryId;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a repository's history says about where its commits came from. It is safe for many threads. */
public interface Provenance {
    /**
     * What the trailers of a landed commit say about one of the commits that it brought.
     *
     * @param agent absent if several may have made it
     */
    record Origin(
            CommitId landedAs,
            EntryId entry,
            @Nullable TaskId task,
            @Nullable String agent) {}

    /** A line of a file, and the commit that last changed it. */
    record Line(CommitId commit, String text) {}

    /** Returns the commit that a revision names. */
    Optional<CommitId> resolve(String revision);

    /** Returns a file's lines in a commit; nothing if it has no such file. */
    Optional<List<Line>> lines(CommitId commit, String path);

    /** Returns the origins of those commits that an entry brought to a target which is now at {@code tip}. */
    Map<CommitId, Origin> origins(Set<CommitId> commits, CommitId tip);

    /** Returns the landings on a target that is now at {@code tip}, oldest first, whose commits are dated {@code since} or later. */
    default List<Origin> landings(CommitId tip, Instant since) {
        return List.of();
    }

    /** Returns the branches on which commits were made, for those where the repository has kept that. */
    Map<CommitId, String> branches(Set<CommitId> commits, Predicate<String> ofInterest);
}
