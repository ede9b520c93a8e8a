package dev.coord.git.worktree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.git.GitRepository;
import dev.coord.git.process.Finished;
import dev.coord.git.process.Launch;
import dev.coord.spi.worktree.Checkout;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A shell makes the files, so that neither the locale nor UTF-8 limits their names. */
class OddNamesTest extends Scene {
    /** As {@code printf} spells them. Only Linux takes a name that is not UTF-8. */
    static Stream<String> names() {
        return Stream.of("--help\\n\\033[2J", ":(top)* caf\\303\\251", OS.LINUX.isCurrentOs() ? "caf\\351" : "cafe");
    }

    @ParameterizedTest
    @MethodSource("names")
    void anIgnoredFileIsKeptUnderItsOwnName(String name) {
        main.commit(".gitignore", "*.env\n");
        Checkout checkout = create("one");
        sh(in(checkout).path(), name, "echo secret > \"$f.env\"");

        sh(checkout.remove().orElseThrow().ignoredFiles(), name, "grep secret \"$f.env\"");
    }

    @ParameterizedTest
    @MethodSource("names")
    void aHiddenEditStopsARemoval(String name) {
        Checkout checkout = create("one");
        sh(
                in(checkout).path(),
                name,
                "echo 1 > \"$f\"; git add .; git update-index --skip-worktree \"$f\"; echo 2 > \"$f\"");

        assertThat(refusal(checkout.remove())).contains("edits hidden").doesNotContain("\n", "\033");
    }

    @ParameterizedTest
    @MethodSource("names")
    void conflictMarkersAreNeverCommitted(String name) {
        Checkout checkout = create("one");
        sh(in(checkout).path(), name, "echo ours > \"$f\"");
        checkout.commit("Ours").orElseThrow();
        sh(main.path(), name, "echo theirs > \"$f\"");

        assertThat(refusal(checkout.merge(main.commitAll("Theirs")))).contains("left conflicts");
        assertThat(refusal(checkout.commit("Merge")))
                .contains("Conflict markers remain")
                .doesNotContain("\n", "\033");
    }

    @Test
    void aRepositoryWithALineBreakInItsPathIsRefused() {
        Path odd = ScratchRepository.create(dir.resolve("a\nb")).path();

        assertThatThrownBy(() -> GitRepository.discover(odd)).hasMessageContaining("holds a line break");
    }

    private static void sh(Path directory, String name, String script) {
        Finished ran = Launch.of(directory, List.of("sh", "-ec", "f=$(printf \"./$0\"); " + script, name))
                .run();
        assertThat(ran.exit().succeeded()).as(ran.errors()).isTrue();
    }
}
