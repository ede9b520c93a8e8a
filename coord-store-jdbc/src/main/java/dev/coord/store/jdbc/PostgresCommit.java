package dev.coord.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoreTraits;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A batch as the arguments of the commit function, which takes one round trip and holds no lock across the network. */
final class PostgresCommit {
    private static final long CONFLICT = -1;

    /** The classes of error that the server reports once it has rolled the statement back. */
    private static final Pattern ROLLED_BACK = Pattern.compile("(22|23|25|3F|40|42|53|54|55|P0)(?!003)...|57014");

    /** Whatever the server's default is, an acknowledged commit is flushed. A stricter setting is kept. */
    private static final String CALL = """
            SELECT coord_commit(?, ?, ?, ?, ?, ?, ?, ?, ?, ?),
              CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END""";

    private final List<Optional<CommitResult.Invalid>> invalid = new ArrayList<>();
    private final LongStream.Builder shapes = LongStream.builder();
    private final Map<Key, Integer> keys = new LinkedHashMap<>();
    private final LongStream.Builder expectedKeys = LongStream.builder();
    private final LongStream.Builder expectedVersions = LongStream.builder();
    private final LongStream.Builder writtenKeys = LongStream.builder();
    private final List<byte @Nullable []> contents = new ArrayList<>();
    private final List<byte[]> payloads = new ArrayList<>();
    private int expectations;

    PostgresCommit(List<Commit> batch, StoreTraits traits) {
        for (Commit commit : batch) {
            Optional<CommitResult.Invalid> refusal = traits.check(commit);
            invalid.add(refusal);
            if (refusal.isEmpty()) {
                add(commit);
            }
        }
    }

    List<CommitResult> send(Connections connections, String channel, long floorMillis) {
        Object[] arguments = {
            connections.namespace.getBytes(UTF_8),
            channel,
            floorMillis,
            shapes.build().toArray(),
            keys.keySet().stream().map(Key::bytes).toArray(byte[][]::new),
            expectedKeys.build().toArray(),
            expectedVersions.build().toArray(),
            writtenKeys.build().toArray(),
            array(contents),
            array(payloads)
        };
        return results(connections.use(sql -> {
            try {
                return sql.query(CALL, row -> (Long[]) row.getArray(1).getArray(), arguments)
                        .get(0);
            } catch (SQLException e) {
                if (ROLLED_BACK.matcher(String.valueOf(e.getSQLState())).matches()) {
                    throw e;
                }
                throw new Connections.InDoubt(e);
            }
        }));
    }

    private void add(Commit commit) {
        commit.expected().forEach((key, version) -> {
            expectedKeys.add(placeOf(key));
            expectations++;
            expectedVersions.add(version);
        });
        commit.puts().forEach((key, value) -> write(key, value.getBytes(UTF_8)));
        commit.deletes().forEach(key -> write(key, null));
        commit.events().forEach(payload -> payloads.add(payload.getBytes(UTF_8)));
        shapes.add(millis(commit.notBefore()))
                .add(millis(commit.deadline()))
                .add(expectations)
                .add(contents.size())
                .add(payloads.size());
    }

    private void write(Key key, byte @Nullable [] content) {
        writtenKeys.add(placeOf(key));
        contents.add(content);
    }

    private int placeOf(Key key) {
        return keys.computeIfAbsent(key, unused -> keys.size() + 1);
    }

    private List<CommitResult> results(Long[] reply) {
        Iterator<Long> numbers = List.of(reply).iterator();
        Instant at = Instant.ofEpochMilli(numbers.next());
        List<CommitResult> results = new ArrayList<>();
        for (Optional<CommitResult.Invalid> refusal : invalid) {
            results.add(refusal.isPresent() ? refusal.get() : result(numbers.next(), at, numbers.next()));
        }
        return results;
    }

    private static CommitResult result(long verdict, Instant at, long lastSeq) {
        return verdict > 0
                ? new CommitResult.Applied(verdict, at, lastSeq)
                : verdict == CONFLICT ? new CommitResult.Conflict() : new CommitResult.OutsideWindow();
    }

    /** A window may be open without end, which no count of milliseconds holds. */
    private static long millis(Instant time) {
        return TimeUnit.MILLISECONDS.convert(Duration.ofSeconds(time.getEpochSecond(), time.getNano()));
    }

    private static byte[][] array(List<? extends byte @Nullable []> items) {
        return items.toArray(byte[][]::new);
    }
}
