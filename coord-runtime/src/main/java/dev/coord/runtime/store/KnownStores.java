package dev.coord.runtime.store;

import dev.coord.NotAppliedException;
import dev.coord.core.engine.StoreFormat;
import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.store.file.FileStoreProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stores that a repository has been used with. Two of them in use at once would grant everything twice. */
public record KnownStores(GitRepository repository) {
    /** Returns what is remembered of a store, which may be nothing yet. */
    public StoreNote note(StoreAddress address) {
        return new StoreNote(directory().resolve(address.fileName()), address);
    }

    /** Returns the URL of the file store in the Git directory. */
    public String defaultUrl() {
        return "file:" + repository.coordDir();
    }

    /** Returns the address in a URL that names the same store from any directory. */
    public StoreAddress addressOf(String url, String namespace) {
        return url.startsWith("file:")
                        && Disk.real(Path.of(url.substring("file:".length()))).equals(Disk.real(repository.coordDir()))
                ? StoreAddress.inGitDirectory(namespace)
                : StoreAddress.of(url, namespace);
    }

    /**
     * Returns the store of a process that names none: the chosen one, or else the default one if it is in use, or else the
     * one that was written, opened or sealed from here, in that order. A namespace other than the default narrows these.
     *
     * @throws NotAppliedException if there are several, or the one takes a secret to open
     */
    public StoreAddress forUnnamed(String namespace) {
        StoreAddress usual = StoreAddress.inGitDirectory(namespace);
        List<StoreNote> others = notes().stream()
                .filter(note -> usual.equals(StoreAddress.DEFAULT)
                        || note.address().namespace().equals(namespace))
                .filter(note -> !note.address().equals(usual))
                .toList();
        if (others.isEmpty()) {
            return usual;
        }
        Optional<StoreAddress> chosen = chosen().filter(address -> address.equals(usual)
                || others.stream().anyMatch(note -> note.address().equals(address)));
        if (chosen.isEmpty() && isInUse(usual)) {
            return usual;
        }
        List<StoreAddress> best = chosen.map(List::of).orElseGet(() -> likeliest(others));
        if (best.size() > 1) {
            throw NotAppliedException.invalid(
                    "No store is named, and this repository is used with several: " + join(best) + ".",
                    "Name one with --store or COORD_STORE, or settle it for good with: coord --store URL store use");
        }
        if (!best.get(0).isComplete()) {
            throw NotAppliedException.invalid(
                    "No store is named, and this repository uses " + best.get(0)
                            + ", which coord cannot open from what it remembers. It never keeps a password.",
                    "Name it with --store or COORD_STORE. An MCP client may drop that variable unless its own settings pass it on.");
        }
        return best.get(0);
    }

    /** Makes a store the one of every process that names none, and takes it as it is now, whatever it has lost. */
    public void choose(StoreAddress address) {
        note(address).forget();
        Disk.write(directory().resolve("chosen"), address.fileName());
    }

    /** Returns the other stores that processes in this repository use too. */
    public List<StoreAddress> rivalsOf(StoreAddress own) {
        return chosen().map(Stream::of)
                .orElseGet(() -> Stream.concat(
                        Stream.of(StoreAddress.DEFAULT).filter(usual -> !usual.equals(own) && isInUse(usual)),
                        notes().stream()
                                .filter(note -> note.wasWritten() && !note.wasSealed())
                                .map(StoreNote::address)
                                .filter(address -> !address.equals(StoreAddress.DEFAULT))))
                .filter(address -> !address.equals(own))
                .toList();
    }

    /** Returns the addresses as one phrase. */
    public static String join(List<StoreAddress> addresses) {
        return addresses.stream().map(StoreAddress::toString).sorted().collect(Collectors.joining(" and "));
    }

    private static List<StoreAddress> likeliest(List<StoreNote> notes) {
        return Stream.<Predicate<StoreNote>>of(
                        note -> note.wasWritten() && !note.wasSealed(), note -> !note.wasSealed(), note -> true)
                .map(rank -> notes.stream().filter(rank).map(StoreNote::address).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElseThrow();
    }

    /** An earlier release left no note, so the store itself is asked. */
    private boolean isInUse(StoreAddress inGitDirectory) {
        try (Store store = new FileStoreProvider().open(defaultUrl(), inGitDirectory.namespace(), repository.root())) {
            Snapshot now = store.read(Read.of(StoreFormat.ROW.key()));
            return now.revision() > 0 && !StoreFormat.isSealed(now);
        }
    }

    private Optional<StoreAddress> chosen() {
        return Disk.readIfRegular(directory().resolve("chosen"))
                .flatMap(name -> StoreNote.in(directory().resolve(name)))
                .filter(note -> !note.wasSealed())
                .map(StoreNote::address);
    }

    private List<StoreNote> notes() {
        return Disk.list(directory()).stream()
                .flatMap(one -> StoreNote.in(one).stream())
                .toList();
    }

    private Path directory() {
        return repository.commonDir().resolve("coord-stores");
    }
}
