package dev.coord.runtime.github;

import dev.coord.CommitId;
import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.queue.Check;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerReport;
import dev.coord.queue.Submission;
import dev.coord.queue.Verdict;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.queue.QueueFixture;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A clone whose remote is the local GitHub's repository. */
abstract class OnGitHub {
    final ManualClock clock = new ManualClock();

    @TempDir
    Path root;

    ScratchRepository repo;
    ScratchRepository origin;
    LocalServer server;
    LocalGitHub github;
    GitCoord coord;

    /** Commits {@code coord.yaml} with these further keys, and opens the clone. */
    void open(String gitHubKeys, String queueKeys) throws IOException {
        server = new LocalServer();
        repo = ScratchRepository.create(root.resolve("repo"));
        repo.commit(
                "coord.yaml",
                "remote: origin\nqueue: {checks: [], " + queueKeys
                        + "}\ngithub: {repository: acme/shop, poll: 1h, api_url: '" + server.url() + "', " + gitHubKeys
                        + "}\n");
        origin = repo.addOrigin(root.resolve("origin.git"));
        github = new LocalGitHub(server, origin);
        coord = GitCoord.builder(repo.path())
                .store(new InMemoryStore(clock))
                .platform(clock.platform())
                .variables(Map.of("GITHUB_TOKEN", LocalServer.TOKEN)::get)
                .open();
    }

    @AfterEach
    void close() {
        coord.close();
        server.close();
    }

    MergeQueue queue() {
        return coord.agent("author").queue();
    }

    /** Commits a file to a branch from another clone, which makes the branch if need be. */
    CommitId push(String branch, String file) {
        Path path = root.resolve("other");
        ScratchRepository other = Files.exists(path) ? ScratchRepository.at(path) : origin.cloneTo(path);
        other.git("fetch", "-q");
        other.git(
                "checkout",
                "-q",
                "--detach",
                origin.git("branch", "--list", branch).isEmpty() ? "origin/main" : "origin/" + branch);
        CommitId commit = other.commit(file, file);
        origin.git("fetch", "-q", path.toString(), "HEAD:refs/heads/" + branch);
        return commit;
    }

    /** Opens a pull request that adds a file with the branch's name, and submits it. */
    Submission submit(String branch) {
        push(branch, branch);
        return queue().submitPullRequest(github.open(branch).number).orElseThrow();
    }

    LocalGitHub.Pull pullOf(Submission submission) {
        return github.pulls.get(submission.entry().pullRequest().number() - 1);
    }

    Map<String, Object> approve(Submission submission, String login) {
        return pullOf(submission).review(login, "APPROVED", submission.entry().commit());
    }

    Merger startMerger(Check... checks) {
        return coord.queue().startMerger(QueueFixture.QUICK.withChecks(checks));
    }

    MergerReport drain(Check... checks) {
        try (Merger merger = startMerger(checks)) {
            return merger.awaitIdle(QueueFixture.WAIT).orElseThrow();
        }
    }

    /** Returns a check that passes, and the first time does something meanwhile. */
    static Check meanwhile(Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return candidate -> {
            if (!done.getAndSet(true)) {
                action.run();
            }
            return Verdict.passed();
        };
    }

    /** Returns the files that have landed. */
    List<String> landedFiles() {
        return origin.git("ls-tree", "--name-only", "main")
                .lines()
                .filter(name -> !name.equals("README.md") && !name.equals("coord.yaml"))
                .toList();
    }

    List<Event> events(String kind) {
        return coord.agent("reader").events().read(EventQuery.all().kinds(kind));
    }

    List<String> protection() {
        return coord.agent("reader").overview().doctor().stream()
                .filter(finding -> finding.topic().equals("protection"))
                .map(finding -> finding.level() + " " + finding.message())
                .toList();
    }
}
