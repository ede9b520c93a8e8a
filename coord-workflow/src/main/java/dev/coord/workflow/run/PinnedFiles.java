package dev.coord.workflow.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.workflow.definition.Definition;
import dev.coord.workflow.definition.PinnedFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;

/** The workflow and the files that it lists, as they were when a run started. It is stored, as a {@link Checkpoint} is. */
record PinnedFiles(PinnedFile workflow, Map<String, PinnedFile> files) {
    private static final int LINES_SHOWN = 200;

    /** Keeps each file's text while there is room. */
    static PinnedFiles of(Definition definition) {
        int room = PinnedFile.KEPT_BYTES - definition.text().getBytes(UTF_8).length;
        Map<String, PinnedFile> files = new TreeMap<>(definition.outline().files());
        for (Map.Entry<String, PinnedFile> file : files.entrySet()) {
            int bytes = Objects.toString(file.getValue().text(), "").getBytes(UTF_8).length;
            if (bytes <= room) {
                room -= bytes;
            } else {
                file.setValue(new PinnedFile(file.getValue().sha256(), null));
            }
        }
        return new PinnedFiles(PinnedFile.of(definition.text()), files);
    }

    /** Returns this pin with the listed files as they are now. */
    PinnedFiles reread(Path workflowFile) {
        Map<String, PinnedFile> now = new TreeMap<>(files);
        now.replaceAll((name, pinned) -> {
            Path file = PinnedFile.locate(workflowFile, name);
            return Files.exists(file) ? PinnedFile.of(file) : new PinnedFile("absent", "");
        });
        return new PinnedFiles(workflow, now);
    }

    /** Returns what has changed since this pin, as unified diffs; empty if nothing has. */
    String differenceTo(PinnedFiles now, String workflowName) {
        // A file that only one of the two lists shows as a change of the workflow.
        return Stream.concat(
                        difference(workflowName, workflow, now.workflow),
                        now.files.entrySet().stream()
                                .flatMap(file -> difference(
                                        file.getKey(),
                                        files.getOrDefault(file.getKey(), file.getValue()),
                                        file.getValue())))
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> difference(String name, PinnedFile before, PinnedFile after) {
        if (before.sha256().equals(after.sha256())) {
            return Stream.of();
        }
        List<String> lines =
                before.text() == null || after.text() == null || before.text().equals(after.text())
                        ? List.of("-sha256 " + before.sha256(), "+sha256 " + after.sha256())
                        : hunks(before.text(), after.text()).lines().toList();
        return Stream.of(
                        Stream.of("--- " + name + " (pinned)", "+++ " + name + " (now)"),
                        lines.stream().limit(LINES_SHOWN),
                        lines.size() > LINES_SHOWN
                                ? Stream.of("and " + (lines.size() - LINES_SHOWN) + " more lines")
                                : Stream.<String>of())
                .flatMap(part -> part);
    }

    private static String hunks(String before, String after) {
        RawText from = new RawText(before.getBytes(UTF_8));
        RawText to = new RawText(after.getBytes(UTF_8));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DiffFormatter formatter = new DiffFormatter(out)) {
            formatter.setContext(2);
            formatter.format(new HistogramDiff().diff(RawTextComparator.DEFAULT, from, to), from, to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(UTF_8);
    }
}
