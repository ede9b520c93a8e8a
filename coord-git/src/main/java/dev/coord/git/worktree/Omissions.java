package dev.coord.git.worktree;

import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.git.content.Attributes;
import dev.coord.git.content.NestedRepository;
import dev.coord.git.process.RawPath;
import dev.coord.spi.worktree.PathSample;
import dev.coord.work.LocalChanges;
import java.util.List;
import java.util.Optional;

/** What an agent has changed in its worktree, and the commit at {@code HEAD} lacks. */
final class Omissions {
    private Omissions() {}

    static Optional<Refusal> first(Site site, LocalChanges changes) {
        Submodules submodules = new Submodules(site.git());
        if (!changes.clean()) {
            List<RawPath> edited = submodules.paths().stream()
                    .filter(path -> changes.modified().contains(path.toString()))
                    .filter(path -> NestedRepository.at(path.in(site.path()))
                            .filter(NestedRepository::hasChanges)
                            .isPresent())
                    .toList();
            return edited.isEmpty()
                    ? refuse(site, changes.describe(), "Commit first, or run: coord submit --commit MESSAGE")
                    : refuse(
                            site,
                            "uncommitted changes inside the submodule " + sample(edited),
                            "Commit and push them there, or discard them.");
        }
        List<RawPath> stray = checked(
                site,
                submodules.paths().stream().filter(submodules::hasStrayFiles).toList());
        if (!stray.isEmpty()) {
            return refuse(
                    site,
                    "files in the submodule " + sample(stray) + ", which is not checked out, so Git does not see them",
                    "Move them away, run git submodule update --init, and commit and push them there.");
        }
        try (IndexCopy index = new IndexCopy(site)) {
            List<RawPath> hidden = checked(site, index.revealHiddenEdits());
            return hidden.isEmpty()
                    ? Optional.empty()
                    : refuse(
                            site,
                            "edits hidden by assume-unchanged or skip-worktree in " + sample(hidden),
                            "Show them with git update-index --no-assume-unchanged or --no-skip-worktree. If they are"
                                    + " not meant to land, give those paths the Git attribute " + Attributes.UNCHECKED
                                    + ".");
        }
    }

    private static List<RawPath> checked(Site site, List<RawPath> paths) {
        return paths.stream()
                .filter(Attributes.in(site.git(), "HEAD", paths)::isChecked)
                .toList();
    }

    private static String sample(List<RawPath> paths) {
        return PathSample.of(RawPath.shown(paths));
    }

    private static Optional<Refusal> refuse(Site site, String what, String hint) {
        return Optional.of(Refusal.of(ErrorCode.WOULD_LOSE_WORK, site.path() + " has " + what + ".", hint));
    }
}
