package dev.coord.git.content;

import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.git.process.RawPath;
import dev.coord.spi.text.PathSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the conflict markers that a change adds. Lines like them that a file had before are its own business. */
public final class ConflictMarkers {
    private static final int BLOBS_PER_CALL = 400;
    private static final String MARKER = "^(<{7,}|>{7,}) ";

    private ConflictMarkers() {}

    /** Returns the files that have more markers in one commit or tree than in another. */
    public static List<RawPath> added(Git git, String from, String to) {
        return added(git, from, to, ChangedFile.between(git, from, to));
    }

    static List<RawPath> added(Git git, String from, String to, List<ChangedFile> changes) {
        Map<String, List<Integer>> now = lengths(git, changes.stream().map(ChangedFile::after));
        if (now.isEmpty()) {
            return List.of();
        }
        List<ChangedFile> suspects = ChangedFile.withRenames(git, from, to).stream()
                .filter(file -> now.containsKey(file.after().object()))
                .toList();
        Map<String, List<Integer>> then = lengths(git, suspects.stream().map(ChangedFile::before));
        Attributes attributes =
                Attributes.in(git, to, suspects.stream().map(ChangedFile::path).toList());
        return suspects.stream()
                .filter(file -> {
                    int size = attributes.markerSize(file.path());
                    return count(now, file.after(), size) > count(then, file.before(), size);
                })
                .map(ChangedFile::path)
                .filter(attributes::isChecked)
                .toList();
    }

    /** Returns the refusal of files that have markers. */
    public static Refusal refusal(List<RawPath> files) {
        List<String> names = RawPath.shown(files);
        return Refusal.of(
                        ErrorCode.CONFLICT,
                        "Conflict markers remain in " + PathSample.of(names) + ".",
                        Remedy.of(
                                        "If a file only shows what markers look like, give it " + Attributes.MARKER_SIZE
                                                + "=32 in .gitattributes. Otherwise edit them to resolve the conflicts, and then submit",
                                        "submit")
                                .with("commit", "MESSAGE"))
                .with("files", names);
    }

    private static long count(Map<String, List<Integer>> lengths, ChangedFile.Version version, int size) {
        return lengths.getOrDefault(version.object(), List.of()).stream()
                .filter(length -> length >= size)
                .count();
    }

    /** Returns the length of each marker, by blob. Git reads the blobs, so that their size does not matter here. */
    private static Map<String, List<Integer>> lengths(Git git, Stream<ChangedFile.Version> versions) {
        List<String> blobs = versions.filter(ChangedFile.Version::isFile)
                .map(ChangedFile.Version::object)
                .distinct()
                .toList();
        Map<String, List<Integer>> lengths = new HashMap<>();
        for (int start = 0; start < blobs.size(); start += BLOBS_PER_CALL) {
            List<String> words = new ArrayList<>(List.of("grep", "--text", "--only-matching", "-H", "-E"));
            words.addAll(List.of("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules"));
            words.addAll(List.of("-e", MARKER));
            words.addAll(blobs.subList(start, Math.min(blobs.size(), start + BLOBS_PER_CALL)));
            words.add("--");
            Finished found = git.attempt(words.toArray(String[]::new));
            // Git reports a blob that it cannot read, and still exits as if it had found nothing.
            if (!found.exit().succeeded()
                    && !(found.exitedWith(1) && !found.errors().contains("unable to read"))) {
                throw git.failure(found, "grep");
            }
            found.output()
                    .lines()
                    .map(line -> line.strip().split(":", 2))
                    .forEach(match -> lengths.computeIfAbsent(match[0], blob -> new ArrayList<>())
                            .add(match[1].length()));
        }
        return lengths;
    }
}
