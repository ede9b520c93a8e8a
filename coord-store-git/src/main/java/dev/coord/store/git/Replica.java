package dev.coord.store.git;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoredEvent;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * This client's copy of the state, as of the newest commit of the remote's ref that it has seen. It is safe for many
 * threads. Its monitor guards only memory, so a connection that hangs holds up no other thread.
 */
final class Replica {
    /** After this many commits the ref starts a new history, and the old one is left to the remote's clean-up. */
    static final int LONGEST_HISTORY = 64;

    private static final int FETCHES = 8;
    private static final List<String> STATE_FILES =
            Stream.concat(Stream.of(Layout.HEAD), Layout.SHARDS.stream()).toList();

    /** The state at one commit of the ref. Only its time ever changes, and under the replica's monitor. */
    record Version(Optional<String> tip, StoreState state, int depth) {
        boolean isBefore(Version other) {
            return state.revision() != other.state.revision()
                    ? state.revision() < other.state.revision()
                    : state.trimmedThrough() < other.state.trimmedThrough();
        }
    }

    private final RemoteRef ref;
    private Version newest = new Version(Optional.empty(), new StoreState(), 0);

    Replica(RemoteRef ref) {
        this.ref = ref;
    }

    synchronized Snapshot read(Read read, InstantSource clock) {
        return newest.state.read(read, clock.instant());
    }

    /** Returns a copy of a version's state to change, and then to {@link #publish}. */
    synchronized StoreState draft(Version base) {
        StoreState state = base.state;
        return new StoreState(new StoreImage(
                state.revision(),
                newest.state.time(),
                state.trimmedThrough(),
                state.lastSeq(),
                state.records(),
                List.of()));
    }

    /** Catches up with the remote, and returns a version that is no older than the remote's was at the call. */
    Version refresh() {
        Optional<String> complaint = Optional.empty();
        for (int fetches = 0; fetches < FETCHES; fetches++) {
            // Another thread may get ahead of the answer, so only what was known before the question can show a rewind.
            Version known = newest();
            Optional<String> remote = ref.tip();
            if (remote.equals(known.tip) || remote.equals(newest().tip)) {
                return newest();
            }
            String commit = remote.orElseThrow(Replica::rewound);
            complaint = ref.fetch();
            Version loaded = load(commit).orElse(null);
            if (loaded != null) {
                if (loaded.state.revision() < known.state.revision()) {
                    throw rewound();
                }
                ref.remember(commit);
                return follow(known, loaded);
            }
        }
        throw complaint
                .map(RemoteRef::unavailable)
                .orElseGet(() -> NotAppliedException.damaged(
                        ref.ref() + " on the remote does not hold a store.", "Choose another --namespace.", null));
    }

    /** Returns the events of one run that have not been trimmed. */
    List<StoredEvent> run(Version version, long run) {
        StoreState state = version.state;
        if (state.lastSeq() == state.trimmedThrough() || run > Layout.runOf(state.lastSeq())) {
            return List.of();
        }
        byte[] file = ref.files(version.tip.orElseThrow(), List.of(Layout.runFile(run)))
                .orElseThrow(() -> NotAppliedException.damaged(
                        "The store lacks its file " + Layout.runFile(run) + ".",
                        "Import an export into a new namespace.",
                        null))
                .get(0);
        return Layout.events(file).stream()
                .filter(event -> event.seq() > state.trimmedThrough())
                .toList();
    }

    /** Offers the remote a version's successor, with the events that it adds. This copy follows only if the remote accepts. */
    RemoteRef.Push publish(Version base, StoreState next, Collection<Key> changed, List<StoredEvent> added) {
        int nextDepth = base.depth % LONGEST_HISTORY + 1;
        Map<String, byte[]> files = new TreeMap<>(Map.of(Layout.HEAD, Layout.head(next, nextDepth)));
        (base.tip.isEmpty()
                        ? Layout.SHARDS.stream()
                        : changed.stream().map(Layout::shardOf).distinct())
                .forEach(shard -> files.put(shard, Layout.shard(next, shard)));
        added.stream()
                .collect(Collectors.groupingBy(event -> Layout.runOf(event.seq())))
                .forEach((run, events) -> files.put(
                        Layout.runFile(run),
                        Layout.run(Stream.concat(run(base, run).stream(), events.stream())
                                .toList())));
        List<String> trimmed = base.tip.isEmpty()
                ? List.of()
                : LongStream.range(
                                Layout.runOf(base.state.trimmedThrough() + 1), Layout.runOf(next.trimmedThrough() + 1))
                        .mapToObj(Layout::runFile)
                        .filter(file -> !files.containsKey(file))
                        .toList();
        String commit = ref.write(base.tip, nextDepth > 1, files, trimmed);
        RemoteRef.Push push = ref.push(base.tip, commit);
        if (push instanceof RemoteRef.Push.Accepted) {
            follow(base, new Version(Optional.of(commit), next, nextDepth));
        }
        return push;
    }

    private synchronized Version newest() {
        return newest;
    }

    /** Goes on from one version to a later one, unless another thread has gone further meanwhile. */
    private synchronized Version follow(Version from, Version to) {
        if (newest.tip.equals(from.tip) || newest.isBefore(to)) {
            to.state.timeAt(newest.state.time());
            newest = to;
        }
        return newest;
    }

    private Optional<Version> load(String commit) {
        Optional<List<byte[]>> files = ref.files(commit, STATE_FILES);
        files.or(() -> ref.files(commit, List.of(Layout.HEAD)))
                .ifPresent(found -> Layout.requireReadable(found.get(0)));
        return files.map(found -> Layout.load(found.get(0), found.subList(1, STATE_FILES.size())))
                .map(loaded -> new Version(Optional.of(commit), loaded.state(), loaded.depth()));
    }

    private static NotAppliedException rewound() {
        return NotAppliedException.damaged(
                "The store's ref was deleted or moved back on the remote, so tokens could be issued twice.",
                "Put it back, or stop every agent and start afresh.",
                null);
    }
}
