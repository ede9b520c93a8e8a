package dev.coord.github.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.CommitId;
import dev.coord.queue.PullRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pull request, as it was read.
 *
 * @param branch the name of its head, in the repository that has it
 * @param isAssessed whether GitHub has worked out if this head merges
 * @param mergedAs its commit on the base, once it is merged
 */
record PullRequestState(
        PullRequest link,
        String title,
        String base,
        String branch,
        CommitId head,
        boolean isOpen,
        boolean isDraft,
        boolean isFromFork,
        boolean isAssessed,
        @Nullable CommitId mergedAs) {

    static PullRequestState of(JsonNode json) {
        return new PullRequestState(
                new PullRequest(
                        json.path("number").asInt(), json.path("html_url").asText()),
                json.path("title").asText(),
                json.at("/base/ref").asText(),
                json.at("/head/ref").asText(),
                new CommitId(json.at("/head/sha").asText()),
                json.path("state").asText().equals("open"),
                json.path("draft").asBoolean(),
                !json.at("/head/repo/id").equals(json.at("/base/repo/id")),
                json.path("mergeable").isBoolean(),
                // Until the merge, this field names a trial merge.
                json.path("merged").asBoolean() && json.hasNonNull("merge_commit_sha")
                        ? new CommitId(json.path("merge_commit_sha").asText())
                        : null);
    }

    /** Returns why it offers nothing to a target, if it does not. */
    Optional<String> objectionTo(String target) {
        if (!isOpen) {
            return Optional.of(this + " is " + (mergedAs == null ? "closed." : "merged."));
        }
        if (!base.equals(target)) {
            return Optional.of(this + " is made against " + base + ", not " + target + ".");
        }
        return isDraft ? Optional.of(this + " is a draft.") : Optional.empty();
    }

    @Override
    public String toString() {
        return "Pull request #" + link.number();
    }
}
