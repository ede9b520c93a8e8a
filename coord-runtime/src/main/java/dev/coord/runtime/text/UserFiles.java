package dev.coord.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that users name. */
public final class UserFiles {
    private UserFiles() {}

    /** Returns a file's content, or refuses one that is missing, unreadable or larger than {@code maxBytes}. */
    public static byte[] bytes(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            // A pipe has no size, so the read is bounded too.
            byte[] content = Files.size(file) > maxBytes ? null : in.readNBytes(maxBytes + 1);
            if (content == null || content.length > maxBytes) {
                throw NotAppliedException.invalid(
                        file + " is larger than " + maxBytes + " bytes.", "Make it smaller, or split it.");
            }
            return content;
        } catch (NoSuchFileException e) {
            throw NotAppliedException.notFound("There is no file " + file + ".", "Check the path.");
        } catch (IOException e) {
            throw NotAppliedException.invalid(
                    file + " cannot be read: " + e.getMessage() + ".", "Name a readable file.");
        }
    }

    /** Returns a UTF-8 file's text, without a byte-order mark and with each line ended by a line feed alone. */
    public static String text(Path file, int maxBytes) {
        try {
            return plain(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes(file, maxBytes)))
                    .toString());
        } catch (CharacterCodingException e) {
            throw NotAppliedException.invalid(file + " is not UTF-8 text.", "Save it as UTF-8.");
        }
    }

    /** Returns a text without a byte-order mark and with each line ended by a line feed alone. */
    public static String plain(String text) {
        return text.replaceFirst("^\\uFEFF", "").replaceAll("\\r\\n?", "\n");
    }
}
