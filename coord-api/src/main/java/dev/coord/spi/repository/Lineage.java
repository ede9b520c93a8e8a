package dev.coord.spi.repository;

import dev.coord.CommitId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a commit adds to a target.
 *
 * @param commits those that the target lacks, children before their parents
 * @param roots those of {@code commits} with no parent among them; whatever contains one of the commits contains a root
 * @param subject the first line of the newest commit that is no merge
 * @param squashed the commit of an entry that was squashed onto the target, if it shares any of {@code commits}
 */
public record Lineage(
        List<CommitId> commits,
        List<CommitId> roots,
        String subject,
        @Nullable CommitId squashed) {
    public Lineage {
        commits = List.copyOf(commits);
        roots = List.copyOf(roots);
    }
}
