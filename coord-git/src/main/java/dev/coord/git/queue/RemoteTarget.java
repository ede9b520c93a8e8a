package dev.coord.git.queue;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.spi.repository.Landing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A branch of a remote. It moves by one atomic push, with a lease on both the branch and the fence. */
final class RemoteTarget extends FencedTarget {
    private static final Pattern DENIED = Pattern.compile(
            "(?i)permission (to .* )?denied|error: 403|authentication failed|not support --atomic|could not read username");
    private static final int FETCH_TRIES = 3;

    private final String remote;
    private volatile @Nullable CommitId lastSeen;

    RemoteTarget(Git git, String remote, String branch) {
        // Outside systems build branches, and ignore other refs.
        super(git, branch, "refs/heads/coord/candidates/");
        this.remote = remote;
    }

    @Override
    public CommitId tip() {
        for (int tries = 1; ; tries++) {
            String value = refs(branchRef).get(branchRef);
            if (value == null) {
                throw NotAppliedException.notFound(
                        "The remote " + remote + " has no branch " + branch + ".", "Push it, or name another target.");
            }
            CommitId tip = new CommitId(value);
            if (!tip.equals(lastSeen) && !isComplete(tip)) {
                Finished fetched = fetch(branchRef);
                if (!isComplete(tip)) {
                    if (tries == FETCH_TRIES) {
                        throw git.failure(fetched, "fetch", remote, branchRef);
                    }
                    continue;
                }
            }
            lastSeen = tip;
            return tip;
        }
    }

    @Override
    public CommitId lastSeenTip() {
        CommitId seen = lastSeen;
        return seen != null ? seen : git.resolve("refs/remotes/" + revision()).orElseGet(this::tip);
    }

    @Override
    public String revision() {
        return remote + "/" + branch;
    }

    @Override
    public void obtain(CommitId commit) {
        if (!isComplete(commit)) {
            Finished fetched = fetch(pinOf(commit));
            if (!isComplete(commit) && !refs(pinOf(commit)).isEmpty()) {
                throw git.failure(fetched, "fetch", remote, pinOf(commit));
            }
        }
    }

    @Override
    public Optional<String> obstacle(Landing landing) {
        return Optional.empty();
    }

    @Override
    public void move(Landing landing) {
        push(
                List.of("--atomic", lease(branchRef, landing.move().from().value()), lease(fenceRef, landing.fence())),
                List.of(landing.move().to() + ":" + branchRef, freshFence() + ":" + fenceRef));
    }

    @Override
    public Settlement settle(Landing landing) {
        closeFence(landing);
        return outcome(landing);
    }

    @Override
    Map<String, String> refs(String pattern) {
        Map<String, String> refs =
                parseRefs(git.run("ls-remote", "--", remote, pattern).output());
        // ls-remote matches a pattern against the end of a name.
        refs.keySet().removeIf(name -> !name.startsWith(pattern.replace("*", "")));
        return refs;
    }

    @Override
    void write(Map<String, CommitId> puts, Collection<String> deletes) {
        List<String> refspecs = new ArrayList<>();
        puts.forEach((ref, commit) -> refspecs.add(commit + ":" + ref));
        deletes.forEach(ref -> refspecs.add(":" + ref));
        if (!refspecs.isEmpty()) {
            push(puts.isEmpty() ? List.of("--no-verify") : List.of(), refspecs);
        }
    }

    @Override
    void swapFence(@Nullable String from) {
        push(List.of("--no-verify", lease(fenceRef, from == null ? "" : from)), List.of(freshFence() + ":" + fenceRef));
    }

    /** A fetch in progress elsewhere may have brought a commit before what it refers to. */
    private boolean isComplete(CommitId commit) {
        return git.attempt("rev-list", "--quiet", "--objects", commit.value(), "--not", "--remotes", "--branches")
                .exit()
                .succeeded();
    }

    private Finished fetch(String ref) {
        return git.attempt(
                "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", remote, ref);
    }

    private static String lease(String ref, String value) {
        return "--force-with-lease=" + ref + ":" + value;
    }

    private void push(List<String> options, List<String> refspecs) {
        List<String> words = new ArrayList<>(List.of("push", "--porcelain", "--no-follow-tags"));
        words.addAll(options);
        words.addAll(List.of("--", remote));
        words.addAll(refspecs);
        Finished pushed = git.attempt(words.toArray(String[]::new));
        if (pushed.exit().succeeded()) {
            return;
        }
        NotAppliedException failure = git.failure(pushed, "push", remote);
        // A lock or a stale lease is a race, and silence is no answer. Anything else that Git reports is a "no".
        boolean raced =
                pushed.output().contains("stale info") || pushed.errors().contains("cannot lock ref");
        boolean hookSaidNo = pushed.exitedWith(1)
                && pushed.output().isBlank()
                && !pushed.errors().contains("fatal:");
        if (!raced
                && (pushed.output().contains("[remote rejected]")
                        || hookSaidNo
                        || DENIED.matcher(pushed.errors()).find())) {
            String verdicts = pushed.output()
                    .lines()
                    .filter(line -> line.startsWith("!"))
                    .map(line -> "\n" + line.substring(line.lastIndexOf(':', line.lastIndexOf('\t')) + 1))
                    .collect(Collectors.joining());
            throw new RefusedException(Refusal.of(
                    ErrorCode.NOT_ALLOWED,
                    "The push was refused. " + failure.getMessage() + verdicts,
                    "Allow pushes to " + branch + " and to refs/coord/ on " + remote + "."));
        }
        throw failure;
    }
}
