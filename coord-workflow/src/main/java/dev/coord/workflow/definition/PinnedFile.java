package dev.coord.workflow.definition;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.git.process.RawPath;
import dev.coord.runtime.text.UserFiles;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A file as a run pins it. The digest decides whether it has changed, and the text shows how. It is stored.
 *
 * @param text absent for a file that is binary or large
 */
public record PinnedFile(String sha256, @Nullable String text) {
    /** The most text that one pin keeps. JSON spells a byte with at most six, and a store takes values of a mebibyte. */
    public static final int KEPT_BYTES = 160 << 10;

    private static final int FILE_BYTES = 16 << 20;

    /** Returns the content of a file, for which a checkout's line ends and byte-order mark are no change. */
    public static PinnedFile of(byte[] bytes) {
        String raw = new String(bytes, ISO_8859_1);
        if (raw.indexOf(0) >= 0) {
            return new PinnedFile(digest(bytes), null);
        }
        byte[] plain =
                raw.replaceFirst("^\\xEF\\xBB\\xBF", "").replace("\r\n", "\n").getBytes(ISO_8859_1);
        return new PinnedFile(digest(plain), plain.length <= KEPT_BYTES ? new String(plain, UTF_8) : null);
    }

    /** Returns where a path that a workflow names leads. */
    public static Path locate(Path workflow, String path) {
        return RawPath.of(path).in(workflow.resolveSibling("")).normalize();
    }

    /** Reads a listed file, or refuses one that is missing or too large. */
    public static PinnedFile of(Path file) {
        return of(UserFiles.bytes(file, FILE_BYTES));
    }

    /** Returns the content of a text. */
    public static PinnedFile of(String text) {
        return of(text.getBytes(UTF_8));
    }

    private static String digest(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
