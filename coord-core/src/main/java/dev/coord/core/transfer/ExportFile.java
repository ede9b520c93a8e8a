package dev.coord.core.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Optional;
import java.util.zip.CRC32;

/** The lines of an export, with their checksum. */
final class ExportFile {
    static final int FORMAT = 1;

    /** Several times the largest value that a store takes, with every character escaped. */
    private static final int LINE_CHARS = 32 << 20;

    private static final ObjectReader STRICT =
            Json.mapper().reader().with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    record Header(int coordExport, long revision, Instant time, long trimmedThrough, long lastSeq, long records) {
        StoreSummary summary() {
            return new StoreSummary(revision, records, lastSeq - trimmedThrough, lastSeq);
        }
    }

    record RecordLine(String key, String value, long createdRevision, long version) {}

    private record Trailer(long crc32) {}

    private ExportFile() {}

    /** Writes lines, and at the end their checksum. */
    static final class Out {
        private final Writer writer;
        private final CRC32 checksum = new CRC32();

        Out(OutputStream stream) {
            writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
        }

        void write(Object value) throws IOException {
            String line = Json.write(value);
            checksum.update(line.getBytes(UTF_8));
            writer.append(line).append('\n');
        }

        void finish() throws IOException {
            write(new Trailer(checksum.getValue()));
            writer.flush();
        }
    }

    /** Reads lines, and at the end checks their checksum. */
    static final class In {
        private final BufferedReader reader;
        private long charsSinceLine;
        private final CRC32 checksum = new CRC32();
        private long lineNumber;

        In(InputStream stream) {
            reader = new BufferedReader(new InputStreamReader(stream, UTF_8) {
                @Override
                public int read(char[] buffer, int offset, int length) throws IOException {
                    if (charsSinceLine > LINE_CHARS) {
                        throw broken("is longer than " + LINE_CHARS + " characters");
                    }
                    int count = super.read(buffer, offset, length);
                    charsSinceLine += count;
                    return count;
                }
            });
        }

        Header header() {
            JsonNode first = read(JsonNode.class);
            int format = first.path("coordExport").asInt();
            if (format != FORMAT) {
                throw format > FORMAT
                        ? NotAppliedException.invalid(
                                "The export is in format " + format + ", and this release reads format " + FORMAT + ".",
                                "Upgrade coord.")
                        : broken("is not the start of an export");
            }
            try {
                Header header = STRICT.treeToValue(first, Header.class);
                if (header.records < 0 || header.trimmedThrough < 0 || header.lastSeq < header.trimmedThrough) {
                    throw broken("has an impossible count");
                }
                return header;
            } catch (JsonProcessingException e) {
                throw broken("is not the start of an export");
            }
        }

        <T> T read(Class<T> type) {
            try {
                lineNumber++;
                charsSinceLine = 0;
                String line = reader.readLine();
                if (line == null) {
                    throw broken("is missing: the file was cut short");
                }
                line = lineNumber == 1 ? line.replaceFirst("^\\uFEFF", "") : line;
                checksum.update(line.getBytes(UTF_8));
                return Optional.ofNullable(STRICT.readValue(line, type)).orElseThrow(() -> broken("is empty"));
            } catch (JsonProcessingException e) {
                throw broken("is not what an export has there");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void finish() {
            long expected = checksum.getValue();
            if (read(Trailer.class).crc32 != expected) {
                throw broken("does not have the checksum of the lines before it");
            }
        }

        private NotAppliedException broken(String how) {
            return NotAppliedException.invalid(
                    "Line " + lineNumber + " of the export " + how + ".",
                    "Export the store again. Nothing was imported.");
        }
    }
}
