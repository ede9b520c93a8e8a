package dev.coord.runtime.watch;

import dev.coord.NotAppliedException;
import dev.coord.git.disk.Disk;
import dev.coord.watch.Archive;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.UUID;

/**
 * An archive in {@code audit/telemetry/YYYY-MM-DD.jsonl} under a directory. A file appears whole or not at all. An earlier
 * file that is not the start of the new one, such as another store's, is kept beside it.
 */
public record DirectoryArchive(Path directory) implements Archive {
    public DirectoryArchive {
        directory = directory.toAbsolutePath().normalize();
    }

    @Override
    public String name() {
        return directory.toString();
    }

    @Override
    public String write(LocalDate day, Iterator<String> lines) {
        Path folder = directory.resolve("audit").resolve("telemetry");
        Path file = folder.resolve(day + ".jsonl");
        Path draft = folder.resolve("." + day + "." + UUID.randomUUID() + ".tmp");
        try {
            Files.createDirectories(folder);
            try (Writer out = Files.newBufferedWriter(draft)) {
                while (lines.hasNext()) {
                    out.append(lines.next()).append('\n');
                }
            }
            if (Files.exists(file) && !isStartOf(file, draft)) {
                Files.copy(file, folder.resolve(day + ".replaced-" + UUID.randomUUID()));
            }
            Disk.moveDurably(draft, file);
            return file.toString();
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    "Cannot write " + file + ": " + e, "Check its permissions and the free space.", e);
        } finally {
            draft.toFile().delete();
        }
    }

    private static boolean isStartOf(Path earlier, Path later) throws IOException {
        long difference = Files.mismatch(earlier, later);
        return difference < 0 || difference == Files.size(earlier);
    }
}
