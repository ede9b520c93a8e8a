package dev.coord.store.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The files of the store's tree, and their bytes. */
final class Layout {
    static final int FORMAT = 1;
    static final String HEAD = "head";
    static final List<String> SHARDS =
            IntStream.range(0, 16).mapToObj(n -> "records/" + n).toList();
    static final int EVENTS_IN_A_RUN = 256;

    private static final Pattern HEAD_TEXT = Pattern.compile(
            "format 1\nrevision (\\d+)\ntime (\\d+)\ntrimmed (\\d+)\nevents (\\d+)\ndepth (\\d+)\nnonce .*\n");

    /** The state at one Git commit, and how many commits its history has. */
    record Loaded(StoreState state, int depth) {}

    private Layout() {}

    static String shardOf(Key key) {
        return SHARDS.get(Math.floorMod(key.text().hashCode(), SHARDS.size()));
    }

    static long runOf(long seq) {
        return (seq - 1) / EVENTS_IN_A_RUN;
    }

    static String runFile(long run) {
        return "events/" + run;
    }

    /** Two clients that made the very same commit would both be told that their push succeeded; the nonce parts them. */
    static byte[] head(StoreState state, int depth) {
        return String.format(
                        Locale.ROOT,
                        "format %d\nrevision %d\ntime %d\ntrimmed %d\nevents %d\ndepth %d\nnonce %s\n",
                        FORMAT,
                        state.revision(),
                        state.time().toEpochMilli(),
                        state.trimmedThrough(),
                        state.lastSeq(),
                        depth,
                        UUID.randomUUID())
                .getBytes(UTF_8);
    }

    static void requireReadable(byte[] head) {
        String text = new String(head, UTF_8);
        if (!HEAD_TEXT.matcher(text).matches()) {
            throw NotAppliedException.damaged(
                    "The store's ref holds "
                            + Limits.quote(text.lines().findFirst().orElse("")) + ", and this release reads format "
                            + FORMAT + ".",
                    "Upgrade coord. The store was not changed.",
                    null);
        }
    }

    static Loaded load(byte[] head, Collection<byte[]> shards) {
        long[] numbers = HEAD_TEXT
                .matcher(new String(head, UTF_8))
                .results()
                .flatMapToLong(
                        found -> IntStream.rangeClosed(1, 5).mapToLong(group -> Long.parseLong(found.group(group))))
                .toArray();
        List<StoredRecord> records = shards.stream()
                .flatMap(shard ->
                        decode(shard, in -> new StoredRecord(new Key(text(in)), text(in), in.getLong(), in.getLong()))
                                .stream())
                .toList();
        return new Loaded(
                new StoreState(new StoreImage(
                        numbers[0], Instant.ofEpochMilli(numbers[1]), numbers[2], numbers[3], records, List.of())),
                (int) numbers[4]);
    }

    static byte[] shard(StoreState state, String shard) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        state.records().stream()
                .filter(record -> shardOf(record.key()).equals(shard))
                .forEach(record -> {
                    write(out, record.key().text());
                    write(out, record.value());
                    out.writeBytes(ByteBuffer.allocate(2 * Long.BYTES)
                            .putLong(record.createdRevision())
                            .putLong(record.version())
                            .array());
                });
        return out.toByteArray();
    }

    static byte[] run(List<StoredEvent> events) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (StoredEvent event : events) {
            out.writeBytes(ByteBuffer.allocate(3 * Long.BYTES)
                    .putLong(event.seq())
                    .putLong(event.revision())
                    .putLong(event.at().toEpochMilli())
                    .array());
            write(out, event.payload());
        }
        return out.toByteArray();
    }

    static List<StoredEvent> events(byte[] run) {
        return decode(
                run, in -> new StoredEvent(in.getLong(), in.getLong(), Instant.ofEpochMilli(in.getLong()), text(in)));
    }

    private static <T> List<T> decode(byte[] bytes, Function<ByteBuffer, T> item) {
        List<T> items = new ArrayList<>();
        try {
            for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
                items.add(item.apply(in));
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw NotAppliedException.damaged(
                    "A file under the store's ref is not in coord's format.",
                    "Import an export into a new namespace.",
                    e);
        }
        return items;
    }

    private static void write(ByteArrayOutputStream out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        out.writeBytes(bytes);
    }

    private static String text(ByteBuffer in) {
        int length = in.getInt();
        String text = UTF_8.decode(in.slice(in.position(), length)).toString();
        in.position(in.position() + length);
        return text;
    }
}
