package dev.coord.runtime.config;

import dev.coord.NotAppliedException;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.yaml.Yaml;
import dev.coord.runtime.yaml.YamlValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The {@code coord.yaml} of one revision. Only what this clone has fetched counts, so finding it needs no network. */
public record CommittedFile(String revision, Supplier<YamlValue> content) {
    /** The largest file, committed or not. */
    public static final int MAX_BYTES = 1 << 20;

    private static final String HEADS = "refs/heads/";
    private static final String REMOTES = "refs/remotes/";

    public static Optional<CommittedFile> at(Git git, String revision) {
        String name = revision + ":" + QueueSettings.FILE;
        Finished blob = git.attempt("cat-file", "blob", name);
        return blob.exitedWith(0)
                ? Optional.of(new CommittedFile(revision, () -> parse(name, blob.bytes())))
                : Optional.empty();
    }

    /** Finds the target's file. The default branch leads to it, and may name another branch as the target. */
    public static Optional<CommittedFile> ofTarget(Git git) {
        List<String> refs = refs(git, "main", "master", "HEAD");
        return Stream.of("main", "master", "HEAD")
                .flatMap(branch -> onBranch(git, refs, branch).stream())
                .findFirst()
                .map(first -> first.setting("target")
                        .flatMap(target -> onBranch(git, refs(git, target), target))
                        .filter(own -> own.setting("target").isPresent())
                        .orElse(first));
    }

    /** Finds the file of a remote's branch that claims to be the target there, by naming that very remote. */
    static Optional<CommittedFile> onItsRemote(Git git, String branch, String localRevision) {
        return onItsRemote(git, refs(git, branch), branch, localRevision);
    }

    /** Returns the target or the remote. A file that cannot be read names neither, and fails when it is used. */
    Optional<String> setting(String key) {
        try {
            return content.get().get(key).map(YamlValue::text);
        } catch (NotAppliedException e) {
            return Optional.empty();
        }
    }

    /** Returns the revision as a person would type it. */
    String shortName() {
        return revision.replaceFirst("^refs/(heads|remotes)/", "");
    }

    public static YamlValue parse(String name, byte[] content) {
        if (content.length > MAX_BYTES) {
            throw NotAppliedException.invalid(name + " is larger than " + MAX_BYTES + " bytes.", "Make it smaller.");
        }
        return Yaml.parse(name, content);
    }

    private static Optional<CommittedFile> onBranch(Git git, List<String> refs, String branch) {
        String local = HEADS + branch;
        return onItsRemote(git, refs, branch, local).or(() -> refs.contains(local) ? at(git, local) : Optional.empty());
    }

    /** One that the local branch has left behind no longer counts. */
    private static Optional<CommittedFile> onItsRemote(Git git, List<String> refs, String branch, String local) {
        return refs.stream()
                .filter(ref -> ref.startsWith(REMOTES) && ref.endsWith("/" + branch))
                .flatMap(ref -> at(git, ref).stream())
                .filter(file -> file.setting("remote")
                        .filter(remote -> file.revision.equals(REMOTES + remote + "/" + branch))
                        .isPresent())
                .filter(file -> !git.attempt("merge-base", "--is-ancestor", file.revision, local)
                        .exitedWith(0))
                .findFirst();
    }

    private static List<String> refs(Git git, String... branches) {
        Stream<String> patterns =
                Stream.of(branches).flatMap(branch -> Stream.of(HEADS + branch, REMOTES + "*/" + branch));
        return git.run(Stream.concat(Stream.of("for-each-ref", "--format=%(refname)"), patterns)
                        .toArray(String[]::new))
                .output()
                .lines()
                .toList();
    }
}
