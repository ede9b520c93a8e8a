package dev.coord.git.queue;

import dev.coord.CommitId;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.git.Git;
import dev.coord.git.GitRepository;
import dev.coord.git.process.Finished;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The refs of a remote, through the user's own Git and its credentials. It is safe for many threads. */
public record Remote(Git git, String name) {
    private static final int FETCH_TRIES = 5;
    private static final Pattern DENIED = Pattern.compile(
            "(?i)permission (to .* )?denied|error: 403|authentication failed|not support --atomic|could not read username");

    /** Returns the option that lets a push replace a ref only at this value, or only if it is absent. */
    public static String lease(String ref, @Nullable String value) {
        return "--force-with-lease=" + ref + ":" + (value == null ? "" : value);
    }

    /** Returns the values of the refs that match a pattern, by their names. */
    public Map<String, String> refs(String pattern) {
        String[] listing = {"ls-remote", "--", name, pattern};
        Map<String, String> refs = FencedTarget.parseRefs(
                git.succeeded(git.transfer(listing), listing).output());
        // ls-remote matches a pattern against the end of a name.
        refs.keySet().removeIf(ref -> !ref.startsWith(pattern.replace("*", "")));
        return refs;
    }

    /** Returns the commits that were submitted to a target, and have not landed. */
    public List<String> pins(String target) {
        return List.copyOf(refs(FencedTarget.pinsOf(target) + "*").values());
    }

    /** Brings a commit to this machine through a ref that contains it, unless it is here. */
    public void obtain(CommitId commit, String ref) {
        if (!isComplete(commit)) {
            Finished fetched = fetch(ref);
            if (!isComplete(commit)) {
                throw git.failure(fetched, "fetch", name, ref);
            }
        }
    }

    /**
     * Pushes, and again if the push stalls. So each ref must have a lease, or a value that is right however often it is set.
     *
     * @throws RefusedException if the remote or a hook said no
     * @throws NotAppliedException after a race or a silence; only reading the refs says what happened
     */
    public void push(List<String> options, List<String> refspecs) {
        List<String> words = new ArrayList<>(List.of("push", "--porcelain", "--no-follow-tags"));
        words.addAll(options);
        words.addAll(List.of("--", name));
        words.addAll(refspecs);
        Finished pushed = git.transfer(words.toArray(String[]::new));
        if (pushed.exit().succeeded()) {
            return;
        }
        NotAppliedException failure = git.failure(pushed, "push", name);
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
            String first = refspecs.get(0);
            throw new RefusedException(Refusal.of(
                    ErrorCode.NOT_ALLOWED,
                    "The push was refused. " + failure.getMessage() + verdicts,
                    "Allow pushes to " + first.substring(first.indexOf(':') + 1) + " and to refs/coord/ on " + name
                            + "."));
        }
        throw failure;
    }

    /** Gives a ref its value from before a push again, or deletes it if it had none. Fails if it has moved on since. */
    public void takeBack(String ref, CommitId pushed, @Nullable String before) {
        push(List.of("--no-verify", lease(ref, pushed.value())), List.of((before == null ? "" : before) + ":" + ref));
    }

    /** A fetch in progress elsewhere may have brought a commit before what it refers to. */
    boolean isComplete(CommitId commit) {
        return git.attempt("rev-list", "--quiet", "--objects", commit.value(), "--not", "--remotes", "--branches")
                .exit()
                .succeeded();
    }

    /**
     * Fetches, with no lock held. Git fails on a worktree that is half made, which passes in a moment.
     *
     * @throws NotAppliedException if every try stalls
     */
    public Finished fetch(String refspec, String... options) {
        List<String> words = new ArrayList<>(
                List.of("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"));
        words.addAll(List.of(options));
        words.addAll(List.of("--", name, refspec));
        String[] fetch = words.toArray(String[]::new);
        Finished fetched = git.transfer(fetch);
        for (int tries = 1;
                tries < FETCH_TRIES
                        && !fetched.exit().succeeded()
                        && fetched.errors().contains("worktrees/");
                tries++) {
            GitRepository.discover(git.directory()).withWorktreeLock(() -> true);
            fetched = git.transfer(fetch);
        }
        if (Git.wasCut(fetched)) {
            throw git.failure(fetched, "fetch", name, refspec);
        }
        return fetched;
    }
}
