package dev.coord.runtime.config;

import dev.coord.CommitId;
import dev.coord.core.queue.LandingPlaceCheck;
import dev.coord.git.Git;
import dev.coord.runtime.text.ShellWords;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a merger to the {@code target} and {@code remote} in the target's own {@code coord.yaml}. It read its own from the
 * main checkout, which may have been on an old branch. What the target's file leaves unsaid is the checkout's to choose.
 *
 * @param remote where the merger lands, or null for this repository
 */
public record TargetPlacement(Git git, @Nullable String remote, Supplier<String> defaultTarget)
        implements LandingPlaceCheck {
    @Override
    public Optional<String> objection(String target, CommitId tip) {
        Optional<CommittedFile> ahead =
                remote == null ? CommittedFile.onItsRemote(git, target, tip.value()) : Optional.empty();
        String source = ahead.map(CommittedFile::shortName).orElse(here(target));
        return ahead.or(() -> CommittedFile.at(git, tip.value()))
                .flatMap(file -> contradiction(file, target))
                .map(setting -> "The coord.yaml on " + source + " says \"" + setting
                        + "\", but this merger started with other settings, and would land on "
                        + (remote == null ? "the local " : "") + here(target)
                        + ". Bring the main checkout up to date, or run there: git restore "
                        + ShellWords.quote("--source=" + source) + " coord.yaml\nThen start the merger again.");
    }

    private Optional<String> contradiction(CommittedFile file, String target) {
        return file.setting("remote")
                .filter(this::isElsewhere)
                .map(name -> "remote: " + name)
                .or(() -> file.setting("target")
                        .filter(name -> target.equals(defaultTarget.get()) && !name.equals(target))
                        .map(name -> "target: " + name));
    }

    /** A clone may know the same remote by another name. */
    private boolean isElsewhere(String named) {
        return remote == null
                || (!named.equals(remote)
                        && url(named).isPresent()
                        && !url(named).equals(url(remote)));
    }

    private Optional<String> url(String name) {
        return git.ask("config", "remote." + name + ".url");
    }

    private String here(String target) {
        return remote == null ? target : remote + "/" + target;
    }
}
