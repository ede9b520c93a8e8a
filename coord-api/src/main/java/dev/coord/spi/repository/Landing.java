package dev.coord.spi.repository;

import dev.coord.CommitId;
import java.util.List;

/**
 * A recorded intent to move a target.
 *
 * @param fence the value that the fence had when the intent was recorded
 * @param commits the pinned commits of the entries that land, in order
 */
public record Landing(RefMove move, String fence, List<CommitId> commits) {
    public Landing {
        commits = List.copyOf(commits);
    }
}
