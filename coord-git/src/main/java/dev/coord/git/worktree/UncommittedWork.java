package dev.coord.git.worktree;

import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.git.content.Attributes;
import dev.coord.git.content.NestedRepository;
import dev.coord.git.process.RawPath;
import dev.coord.spi.text.PathSample;
import dev.coord.work.LocalChanges;
import java.util.List;
import java.util.Optional;

/** What an agent has changed in its worktree, and the commit at {@code HEAD} lacks. */
final class UncommittedWork {
    private UncommittedWork() {}

    static Optional<Refusal> first(WorktreeLocation location, LocalChanges changes) {
        Submodules submodules = new Submodules(location.git());
        if (!changes.clean()) {
            List<RawPath> edited = submodules.paths().stream()
                    .filter(path -> changes.modified().contains(path.toString()))
                    .filter(path -> NestedRepository.at(path.in(location.path()))
                            .filter(NestedRepository::hasChanges)
                            .isPresent())
                    .toList();
            return edited.isEmpty()
                    ? Optional.of(Refusal.of(
                            ErrorCode.WOULD_LOSE_WORK,
                            location.path() + " has " + changes.describe() + ".",
                            Remedy.of("Commit first, or commit and submit", "submit")
                                    .with("commit", "MESSAGE")))
                    : refuse(
                            location,
                            "uncommitted changes inside the submodule " + sample(edited),
                            "Commit and push them there, or discard them.");
        }
        List<RawPath> stray = checked(
                location,
                submodules.paths().stream().filter(submodules::hasStrayFiles).toList());
        if (!stray.isEmpty()) {
            return refuse(
                    location,
                    "files in the submodule " + sample(stray) + ", which is not checked out, so Git does not see them",
                    "Move them away, run git submodule update --init, and commit and push them there.");
        }
        try (IndexCopy index = new IndexCopy(location)) {
            List<RawPath> hidden = checked(location, index.revealHiddenEdits());
            return hidden.isEmpty()
                    ? Optional.empty()
                    : refuse(
                            location,
                            "edits hidden by assume-unchanged or skip-worktree in " + sample(hidden),
                            "Show them with git update-index --no-assume-unchanged or --no-skip-worktree. If they are"
                                    + " not meant to land, give those paths the Git attribute " + Attributes.UNCHECKED
                                    + ".");
        }
    }

    private static List<RawPath> checked(WorktreeLocation location, List<RawPath> paths) {
        return paths.stream()
                .filter(Attributes.in(location.git(), "HEAD", paths)::isChecked)
                .toList();
    }

    private static String sample(List<RawPath> paths) {
        return PathSample.of(RawPath.shown(paths));
    }

    private static Optional<Refusal> refuse(WorktreeLocation location, String what, String hint) {
        return Optional.of(Refusal.of(ErrorCode.WOULD_LOSE_WORK, location.path() + " has " + what + ".", hint));
    }
}
