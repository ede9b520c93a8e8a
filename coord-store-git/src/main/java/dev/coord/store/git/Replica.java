package dev.coord.store.git;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoredEvent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** This client's copy of the state, as of one commit of the remote's ref. It is not safe for concurrent use. */
final class Replica {
    /** After this many commits the ref starts a new history, and the old one is left to the remote's clean-up. */
    static final int LONGEST_HISTORY = 64;

    private static final int FETCHES = 8;
    private static final List<String> STATE_FILES =
            Stream.concat(Stream.of(Layout.HEAD), Layout.SHARDS.stream()).toList();

    private final RemoteRef ref;
    private Optional<String> tip = Optional.empty();
    private StoreState state = new StoreState();
    private int depth;

    Replica(RemoteRef ref) {
        this.ref = ref;
    }

    StoreState state() {
        return state;
    }

    /** Returns a state to change, and then to {@link #publish}. */
    StoreState draft() {
        return new StoreState(new StoreImage(
                state.revision(), state.time(), state.trimmedThrough(), state.lastSeq(), state.records(), List.of()));
    }

    /** Catches up with the remote, and returns whether it had moved. */
    boolean refresh() {
        Optional<String> complaint = Optional.empty();
        for (int fetches = 0; fetches < FETCHES; fetches++) {
            Optional<String> remote = ref.tip();
            if (remote.equals(tip)) {
                return false;
            }
            String commit = remote.orElseThrow(Replica::rewound);
            complaint = ref.fetch();
            if (load(commit)) {
                ref.remember(commit);
                return true;
            }
        }
        throw complaint
                .map(RemoteRef::unavailable)
                .orElseGet(() -> NotAppliedException.damaged(
                        ref.ref() + " on the remote does not hold a store.", "Choose another --namespace.", null));
    }

    /** Returns the events of one run that have not been trimmed. */
    List<StoredEvent> run(long run) {
        if (state.lastSeq() == state.trimmedThrough() || run > Layout.runOf(state.lastSeq())) {
            return List.of();
        }
        byte[] file = ref.files(tip.orElseThrow(), List.of(Layout.runFile(run)))
                .orElseThrow(() -> NotAppliedException.damaged(
                        "The store lacks its file " + Layout.runFile(run) + ".",
                        "Import an export into a new namespace.",
                        null))
                .get(0);
        return Layout.events(file).stream()
                .filter(event -> event.seq() > state.trimmedThrough())
                .toList();
    }

    /** Offers the remote a new state, with the events that it adds. This copy follows only if the remote accepts. */
    RemoteRef.Push publish(StoreState next, Collection<Key> changed, List<StoredEvent> added) {
        int nextDepth = depth % LONGEST_HISTORY + 1;
        Map<String, byte[]> files = new TreeMap<>(Map.of(Layout.HEAD, Layout.head(next, nextDepth)));
        (tip.isEmpty()
                        ? Layout.SHARDS.stream()
                        : changed.stream().map(Layout::shardOf).distinct())
                .forEach(shard -> files.put(shard, Layout.shard(next, shard)));
        added.stream()
                .collect(Collectors.groupingBy(event -> Layout.runOf(event.seq())))
                .forEach((run, events) -> files.put(
                        Layout.runFile(run),
                        Layout.run(Stream.concat(run(run).stream(), events.stream())
                                .toList())));
        List<String> trimmed = tip.isEmpty()
                ? List.of()
                : LongStream.range(Layout.runOf(state.trimmedThrough() + 1), Layout.runOf(next.trimmedThrough() + 1))
                        .mapToObj(Layout::runFile)
                        .filter(file -> !files.containsKey(file))
                        .toList();

        String commit = ref.write(tip, nextDepth > 1, files, trimmed);
        RemoteRef.Push push = ref.push(tip, commit);
        if (push instanceof RemoteRef.Push.Accepted) {
            tip = Optional.of(commit);
            state = next;
            depth = nextDepth;
        }
        return push;
    }

    private boolean load(String commit) {
        Optional<List<byte[]>> files = ref.files(commit, STATE_FILES);
        files.or(() -> ref.files(commit, List.of(Layout.HEAD)))
                .ifPresent(found -> Layout.requireReadable(found.get(0)));
        if (files.isEmpty()) {
            return false;
        }
        Layout.Loaded loaded = Layout.load(files.get().get(0), files.get().subList(1, STATE_FILES.size()));
        if (loaded.state().revision() < state.revision()) {
            throw rewound();
        }
        loaded.state().timeAt(state.time());
        tip = Optional.of(commit);
        state = loaded.state();
        depth = loaded.depth();
        return true;
    }

    private static NotAppliedException rewound() {
        return NotAppliedException.damaged(
                "The store's ref was deleted or moved back on the remote, so tokens could be issued twice.",
                "Put it back, or stop every agent and start afresh.",
                null);
    }
}
