package dev.coord.runtime.inspection;

import dev.coord.git.GitRepository;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.overview.Finding;
import dev.coord.spi.store.Store;
import dev.coord.store.file.FileStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The doctor's examinations of the store itself. */
record StoreHealth(
        GitAgent agent,
        Optional<GitRepository> repository,
        Store store,
        Function<Path, Optional<String>> networkWarning) {
    List<Supplier<Stream<Finding>>> examinations() {
        return List.of(this::storage);
    }

    private Stream<Finding> storage() {
        Finding reached =
                Finding.ok("store", "It answers, and has " + agent.events().lastSeq() + " events.");
        Optional<String> network = Optional.ofNullable(agent.environment().get("COORD_STORE"))
                .or(() -> repository.map(found -> "file:" + found.coordDir()))
                .filter(url -> store instanceof FileStore)
                .flatMap(url -> networkWarning.apply(Path.of(url.substring("file:".length()))));
        return Stream.concat(
                Stream.of(reached),
                network
                        .map(
                                warning -> Finding.warning(
                                        "store",
                                        warning,
                                        "Move to PostgreSQL with: coord store export, then coord --store jdbc:postgresql://... store import"))
                        .stream());
    }
}
