package dev.coord.core.queue;

import dev.coord.queue.PullRequest;
import dev.coord.queue.Review;
import java.util.List;

/**
 * An entry's pull request.
 *
 * @param adopted whether it was submitted by its number, and not opened by coord
 * @param reviews as the merger last read them
 */
public record EntryPullRequest(PullRequest pullRequest, boolean adopted, List<Review> reviews) {
    EntryPullRequest withReviews(List<Review> read) {
        return new EntryPullRequest(pullRequest, adopted, read);
    }
}
