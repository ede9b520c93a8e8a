package dev.coord.testkit.sim;

import static java.util.Objects.requireNonNull;

import dev.coord.core.engine.Engine;
import dev.coord.event.Event;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.StoredEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happened in a run. It keeps the raw facts, and spends nothing on words until somebody asks for them. */
final class Timeline {
    private static final int LONGEST_LINE = 200;
    private static final List<String> TELLING_FIELDS =
            List.of("resource", "task", "claim", "entry", "token", "result", "key", "value", "ending");

    private record Entry(long nanos, Fiber who, Object what) {}

    private record Sent(Commit commit, @Nullable CommitResult result) {}

    private record Note(String text) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Decodes an event, unless it was committed straight to the store in another form. */
    static Optional<Event> decode(StoredEvent stored) {
        try {
            return Optional.of(Engine.decode(stored));
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    void call(long nanos, Fiber who, Object read) {
        entries.add(new Entry(nanos, who, read));
    }

    void commit(long nanos, Fiber who, Commit commit, CommitResult result) {
        entries.add(new Entry(nanos, who, new Sent(commit, result)));
    }

    void sent(long nanos, Fiber who, List<Commit> batch) {
        batch.forEach(commit -> entries.add(new Entry(nanos, who, new Sent(commit, null))));
    }

    void fault(long nanos, Fiber who, Move move) {
        entries.add(new Entry(nanos, who, move));
    }

    void note(long nanos, Fiber who, String text) {
        entries.add(new Entry(nanos, who, new Note(text)));
    }

    int size() {
        return entries.size();
    }

    /** Returns every fact, with the whole content of each commit. */
    String everything() {
        return entries.stream()
                .map(entry -> entry.nanos() + " " + entry.who().name + " " + entry.what())
                .collect(Collectors.joining("\n"));
    }

    /**
     * Returns a line for each step. A read shows only where it matters to a race, which is when another thread acts
     * before the reader does. The reads of background threads and the set-up's own calls are left out.
     */
    List<String> lines() {
        List<Entry> told = entries.stream()
                .filter(entry -> entry.what() instanceof Note
                        || !entry.who().life.process.equals(Life.WORLD))
                .filter(entry -> !isRead(entry) || entry.who().role != Fiber.Role.BACKGROUND)
                .toList();
        int width =
                told.stream().mapToInt(entry -> entry.who().name.length()).max().orElse(1);
        List<String> lines = new ArrayList<>();
        List<Entry> steps = IntStream.range(0, told.size())
                .filter(i -> !isRead(told.get(i))
                        || i + 1 == told.size()
                        || told.get(i + 1).who() != told.get(i).who())
                .mapToObj(told::get)
                .toList();
        for (int i = 0, times; i < steps.size(); i += times) {
            Entry entry = steps.get(i);
            times = repeats(steps, i);
            String words = (times > 1 ? "(" + times + " times) " : "")
                    + words(entry.what()).replaceAll("\\p{Cntrl}", " ");
            lines.add(String.format(
                    Locale.ROOT,
                    "%4d %10.4fs  %-" + width + "s  %s",
                    lines.size() + 1,
                    entry.nanos() / 1e9,
                    entry.who().name,
                    words.length() > LONGEST_LINE ? words.substring(0, LONGEST_LINE) + "..." : words));
        }
        return lines;
    }

    private static int repeats(List<Entry> steps, int from) {
        Entry first = steps.get(from);
        String words = words(first.what());
        return (int) steps.subList(from, steps.size()).stream()
                .takeWhile(
                        next -> next.who() == first.who() && words(next.what()).equals(words))
                .count();
    }

    private static boolean isRead(Entry entry) {
        return entry.what() instanceof Read || entry.what() instanceof String;
    }

    private static String words(Object what) {
        if (what instanceof Read read) {
            return Stream.concat(
                            read.keys().stream().map(Key::text),
                            read.ranges().stream().map(range -> range.prefix() + "*"))
                    .reduce((a, b) -> a + ", " + b)
                    .map(keys -> "reads " + keys)
                    .orElse("reads the time");
        }
        if (what instanceof Sent sent) {
            return words(sent);
        }
        if (what instanceof Move move) {
            return "** " + words(move);
        }
        return what instanceof Note note ? note.text() : what.toString();
    }

    private static String words(Move move) {
        String time = java.math.BigDecimal.valueOf(move.amount(), 6)
                        .stripTrailingZeros()
                        .toPlainString() + "s";
        return switch (requireNonNull(move.fault())) {
            case PAUSE -> "its process pauses for " + time;
            case SLEEP -> "its machine sleeps for " + time;
            case STALL -> "stalls for " + time;
            case CRASH -> "its process crashes";
            case FAILURE -> "its call to the store fails";
            case LOST_REQUEST -> "its next commit is lost on the way";
            case LOST_REPLY -> "the reply to its next commit is lost";
            case LATE_COMMIT -> "its next commit times out, and arrives " + time + " late";
            case PARTITION -> "its process is cut off from the store for " + time;
        };
    }

    private static String words(Sent sent) {
        Commit commit = sent.commit();
        long revision = sent.result() instanceof CommitResult.Applied applied ? applied.revision() : 0;
        Stream<String> parts = commit.events().isEmpty()
                ? Stream.concat(
                        commit.puts().keySet().stream().map(key -> "put " + key),
                        commit.deletes().stream().map(key -> "delete " + key))
                : commit.events().stream().map(payload -> words(new StoredEvent(0, revision, Instant.EPOCH, payload)));
        String content = parts.collect(Collectors.joining(", "));
        if (sent.result() == null) {
            return "sends " + content;
        }
        if (sent.result() instanceof CommitResult.Conflict) {
            return "meets a conflict with " + content;
        }
        return (revision > 0
                        ? "commits "
                        : "is refused (" + sent.result().getClass().getSimpleName() + ") ")
                + content;
    }

    private static String words(StoredEvent stored) {
        return decode(stored)
                .map(event -> event.kind()
                        + (event.source().equals("user") ? event.data().keySet() : TELLING_FIELDS)
                                .stream()
                                        .flatMap(field -> event.text(field).map(value -> field + "=" + value).stream())
                                        .filter(field -> !field.equals("token=0"))
                                        .collect(Collectors.joining(" ", "(", ")")))
                .orElse(stored.payload());
    }
}
