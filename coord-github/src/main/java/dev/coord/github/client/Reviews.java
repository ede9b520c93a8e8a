package dev.coord.github.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.CommitId;
import dev.coord.queue.Review;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reduces a pull request's reviews to each reviewer's standing answer. */
record Reviews(RestClient rest) {
    private static final Set<String> ANSWERS = Set.of("APPROVED", "CHANGES_REQUESTED", "DISMISSED");
    private static final Set<String> MAY_WRITE = Set.of("admin", "write");

    /** Returns the approvals of these commits, and the requests for changes to any, by those who may write. */
    List<Review> standing(int number, List<CommitId> commits) {
        Map<String, JsonNode> latest = new TreeMap<>();
        for (JsonNode review : rest.list("/pulls/" + number + "/reviews")) {
            if (ANSWERS.contains(review.path("state").asText())
                    && review.at("/user/login").isTextual()) {
                latest.put(review.at("/user/login").asText(), review);
            }
        }
        List<Review> standing = new ArrayList<>();
        latest.forEach((login, review) -> {
            String state = review.path("state").asText();
            boolean approves = state.equals("APPROVED")
                    && commits.stream()
                            .anyMatch(commit -> commit.value()
                                    .equals(review.path("commit_id").asText()));
            if ((approves || state.equals("CHANGES_REQUESTED")) && mayWrite(login)) {
                standing.add(new Review(
                        "github:" + login,
                        approves ? null : "Changes are requested on the pull request.",
                        Instant.parse(review.path("submitted_at").asText(Instant.EPOCH.toString()))));
            }
        });
        return standing;
    }

    /** Whoever can read a repository can review in it. */
    private boolean mayWrite(String login) {
        Response answer = rest.get("/collaborators/" + RestClient.encode(login) + "/permission");
        return answer.status() != 404
                && MAY_WRITE.contains(answer.orElseThrow().path("permission").asText());
    }
}
