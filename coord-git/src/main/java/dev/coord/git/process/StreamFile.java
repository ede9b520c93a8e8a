package dev.coord.git.process;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** A temporary file in place of a pipe. It reads as empty until it is created. */
final class StreamFile implements AutoCloseable {
    private @Nullable File file;
    private @Nullable RandomAccessFile content;

    synchronized File create(byte[] initial) throws IOException {
        file = Files.createTempFile("coord-", ".io").toFile();
        content = new RandomAccessFile(file, "rw");
        content.write(initial);
        return file;
    }

    /** Drops the name once the child has the file open, so that not even a killed process leaves it behind. */
    synchronized void unlink() {
        if (file != null && file.delete()) {
            file = null;
        }
    }

    synchronized byte[] read() {
        if (content == null) {
            return new byte[0];
        }
        try {
            byte[] bytes = new byte[Math.toIntExact(content.length())];
            content.seek(0);
            content.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (content != null) {
                content.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            content = null;
            unlink();
        }
    }
}
