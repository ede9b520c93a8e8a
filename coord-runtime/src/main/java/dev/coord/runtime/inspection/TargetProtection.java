package dev.coord.runtime.inspection;

import dev.coord.Limits;
import dev.coord.core.engine.Json;
import dev.coord.git.GitRepository;
import dev.coord.git.hook.HookStatus;
import dev.coord.git.hook.Hooks;
import dev.coord.git.hook.OverriddenMove;
import dev.coord.github.GitHubSettings;
import dev.coord.github.client.GitHub;
import dev.coord.github.client.Protection;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.overview.Finding;
import dev.coord.runtime.yaml.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what really keeps others from moving a target: the hooks here, and whatever guards the remote. */
record TargetProtection(
        GitRepository repository, String target, @Nullable String remote, Optional<GitHub> github) {
    private static final String TOPIC = "protection";

    /** Examines this repository. */
    Stream<Finding> here() {
        HookStatus status = Hooks.of(repository.git().directory(), remote).status();
        return Stream.concat(
                Stream.of(
                        status.targets().contains(target)
                                ? Finding.ok(
                                        TOPIC,
                                        "Hooks here stop a direct commit, merge or push to " + target
                                                + ", but not somebody who switches them off.")
                                : Finding.warning(
                                        TOPIC,
                                        "No hook in " + status.directory()
                                                + " keeps a commit, merge or push from moving " + target + ".",
                                        "Run: coord hooks install")),
                overrides(status, "here"));
    }

    /** Examines the remote, if there is one. */
    Stream<Finding> there(Supplier<QueueSettings> queue) {
        if (remote == null) {
            return Stream.empty();
        }
        if (github.isPresent()) {
            return onGitHub(github.get().settings(), github.get().protection(target), queue.get());
        }
        String url = repository
                .git()
                .run("remote", "get-url", "--push", "--", remote)
                .line();
        Path path = repository.root().resolve(url.replaceFirst("^file://", ""));
        if (!Files.isDirectory(path)) {
            return Stream.of(
                    Finding.warning(
                            TOPIC,
                            "What guards " + target + " on " + remote
                                    + " cannot be seen from here, and git push --no-verify passes the hooks here.",
                            "On the server, run: coord hooks install --bare DIR. For GitHub, set github.repository in coord.yaml."));
        }
        GitRepository other = GitRepository.discover(path);
        boolean bare = other.mainCheckout().isEmpty();
        HookStatus status = (bare ? Hooks.ofBare(other.commonDir()) : Hooks.of(path, null)).status();
        return Stream.concat(
                Stream.of(
                        status.targets().contains(target)
                                ? Finding.ok(
                                        TOPIC,
                                        remote + " accepts a move of " + target
                                                + " only with its fence, from anybody who may push.")
                                : Finding.warning(
                                        TOPIC,
                                        remote + " accepts any push to " + target + ".",
                                        "Run: coord "
                                                + (bare
                                                        ? "hooks install --bare "
                                                                + ShellWords.quote(other.root()
                                                                        .toString())
                                                        : "-C "
                                                                + ShellWords.quote(other.root()
                                                                        .toString()) + " hooks install"))),
                overrides(status, "on " + remote));
    }

    private Stream<Finding> onGitHub(GitHubSettings settings, Protection protection, QueueSettings queue) {
        List<Finding> findings = new ArrayList<>();
        String context = settings.statusContext();
        String rules = "GitHub's protection of " + target;
        if (!protection.isComplete()) {
            findings.add(Finding.warning(
                    TOPIC,
                    "The token may not read the branch protection rule of " + target
                            + ", so only rulesets are counted.",
                    "Let it read the repository's administration."));
        }
        findings.add(
                protection.requiredChecks().stream().anyMatch(context::equalsIgnoreCase)
                        ? Finding.ok(
                                TOPIC,
                                rules + " requires " + context + ", which "
                                        + (protection.restrictsPushes()
                                                ? "holds back the few who may push."
                                                : "anybody who may write could also set."))
                        : Finding.warning(
                                TOPIC,
                                rules + " does not require " + context + ", so "
                                        + (protection.restrictsPushes()
                                                ? "those who may push"
                                                : "anybody who may write")
                                        + " can go round the queue.",
                                "Make it a required status check."));
        if (protection.exemptsAdministrators()) {
            findings.add(
                    Finding.warning(TOPIC, rules + " does not bind administrators.", "Do not allow bypassing it."));
        }
        if (settings.landBy() == GitHubSettings.LandBy.MERGE) {
            findings.add(
                    protection.requiresUpToDate()
                            ? Finding.ok(
                                    TOPIC,
                                    rules
                                            + " requires branches to be up to date, so GitHub merges the tree that passed.")
                            : Finding.problem(
                                    TOPIC,
                                    rules
                                            + " does not require branches to be up to date, without exceptions, so the merger will not land.",
                                    "Require that, or set github.land_by to push."));
            return findings.stream();
        }
        if (protection.requiresPullRequest()) {
            findings.add(Finding.warning(
                    TOPIC,
                    rules + " requires a pull request, and may refuse the merger's push.",
                    "Let the merger bypass that, or set github.land_by to merge."));
        }
        protection.requiredChecks().stream()
                .filter(check -> !check.equalsIgnoreCase(context)
                        && !queue.requiredChecks().contains(check))
                .forEach(check -> findings.add(Finding.warning(
                        TOPIC,
                        rules + " requires " + check
                                + ", for which the merger does not wait, so its push will be refused.",
                        "Add it to queue.required_checks.")));
        return findings.stream();
    }

    private static Stream<Finding> overrides(HookStatus status, String where) {
        List<OverriddenMove> all = status.overrides();
        return all.stream()
                .skip(Math.max(0, all.size() - 1))
                .map(last -> Finding.ok(
                        TOPIC,
                        "Overrides " + where + ": " + all.size() + ". The last was by " + last.user() + " at "
                                + Json.time(last.at()) + ": " + Limits.quote(last.reason())));
    }
}
