package dev.coord.git.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.git.disk.Disk;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The text of the hooks: POSIX shell, put together from this package's resources. */
final class Scripts {
    private static final String HEADER =
            "#!/bin/sh\n# Written by: coord hooks install. Remove it with: coord hooks remove\n";
    private static final String TARGETS = "targets=";

    private Scripts() {}

    /**
     * Returns a hook that guards targets.
     *
     * @param standIn the value of {@code core.hooksPath} that leads to it, if it stands in for the user's own hook
     */
    static String guard(String hook, List<String> targets, @Nullable String remote, @Nullable String standIn) {
        return HEADER
                + TARGETS + quote(String.join(" ", targets)) + "\n"
                + "remote=" + quote(remote == null ? "" : remote) + "\n"
                + part("common") + part(hook)
                + handOn(hook, standIn, "updates | ");
    }

    /** Returns a hook that only runs the user's own. */
    static String relay(String hook, String standIn) {
        return HEADER + handOn(hook, standIn, "exec ");
    }

    static boolean isOurs(Path hook) {
        return Disk.readIfRegular(hook).filter(text -> text.startsWith(HEADER)).isPresent();
    }

    /** Returns the branches that a hook guards when Git runs it. */
    static List<String> targetsOf(Path hook) {
        return Disk.readIfRegular(hook)
                .filter(text -> text.startsWith(HEADER + TARGETS) && Files.isExecutable(hook))
                .flatMap(text -> text.substring(HEADER.length() + TARGETS.length())
                        .lines()
                        .findFirst())
                .map(quoted -> List.of(
                        quoted.replaceAll("^'|'$", "").replace("'\\''", "'").split(" ")))
                .orElse(List.of());
    }

    /**
     * Returns the end of a hook, which runs what Git would have run without coord: the user's own, or else Git LFS's.
     *
     * @param caller what precedes the command, to give it the hook's input
     */
    private static String handOn(String hook, @Nullable String standIn, String caller) {
        String own = standIn == null ? "" : findOwn(hook, standIn) + runIf("[ -n \"$own\" ]", caller + "\"$own\"");
        return hook.equals("pre-push")
                ? own + part("large-files") + runIf("uses_lfs", caller + "git lfs pre-push")
                : own;
    }

    private static String runIf(String condition, String command) {
        return "if " + condition + "; then " + command + " \"$@\"; exit; fi\n";
    }

    private static String findOwn(String hook, String standIn) {
        return "\nhook=" + hook + "\nstand_in=" + quote(standIn) + "\n" + part("own");
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    private static String part(String name) {
        return Disk.io(() -> {
            try (InputStream in = Objects.requireNonNull(Scripts.class.getResourceAsStream(name + ".sh"))) {
                return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
            }
        });
    }
}
