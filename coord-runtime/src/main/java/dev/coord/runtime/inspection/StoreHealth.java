package dev.coord.runtime.inspection;

import dev.coord.core.engine.ClockLead;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Signal;
import dev.coord.core.engine.Tx;
import dev.coord.core.queue.UnrecordedLandings;
import dev.coord.runtime.overview.Finding;
import dev.coord.runtime.store.KnownStores;
import dev.coord.runtime.store.StoreAddress;
import dev.coord.runtime.text.Hints;
import dev.coord.spi.repository.Provenance;
import dev.coord.spi.store.Read;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The doctor's examinations of the store itself. */
record StoreHealth(
        Session session,
        StoreAddress address,
        Optional<KnownStores> known,
        Optional<InspectedRepository> repository,
        Function<Path, Optional<String>> networkWarning) {
    private static final String RECOVER =
            "If the store has failed over or was restored from a backup, stop every process"
                    + " that uses it, and run: coord store recover";

    List<Supplier<Stream<Finding>>> examinations() {
        return List.of(
                this::storage,
                this::clock,
                this::rivals,
                () -> repository.stream().flatMap(this::history).toList().stream());
    }

    private Stream<Finding> storage() {
        Finding reached = Finding.ok("store", "It answers, and has " + session.read(Tx::cursor) + " events.");
        Optional<Path> directory = address.kind() == StoreAddress.Kind.IN_GIT_DIRECTORY
                ? known.map(stores -> stores.repository().coordDir())
                : Optional.of(address.url())
                        .filter(url -> url.startsWith("file:"))
                        .map(url -> Path.of(url.substring("file:".length())));
        String remedy =
                "Move to PostgreSQL with: coord store export, then coord --store jdbc:postgresql://... store import";
        return Stream.concat(
                Stream.of(reached),
                directory.flatMap(networkWarning).map(warning -> Finding.warning("store", warning, remedy)).stream());
    }

    private Stream<Finding> clock() {
        Instant first = session.read(Tx::now);
        Optional<ClockLead> lead = session.engine().clock().unusualLead();
        if (lead.isEmpty() || !session.engine().store().traits().durable()) {
            return Stream.of();
        }
        new Signal(session.engine().platform()).await(Duration.ofMillis(20));
        return Stream.of(
                session.read(Tx::now).equals(first)
                        ? Finding.problem("clock", lead.get().describe(), Hints.asCommand(ClockLead.REMEDY))
                        : Finding.warning("clock", lead.get().describe(), "Keep the machines' clocks in step."));
    }

    private Stream<Finding> rivals() {
        return known.map(stores -> stores.rivalsOf(address)).filter(rivals -> !rivals.isEmpty()).stream()
                .map(rivals -> Finding.warning(
                        "store",
                        "This process uses " + address + ", and the repository is also used with "
                                + KnownStores.join(rivals) + ". Each grants what the other has granted.",
                        "Give every process the same store, and settle it with: coord --store URL store use"));
    }

    private Stream<Finding> history(InspectedRepository git) {
        long token = git.parts().get().highestTokenInWorktrees(session.caller().repository());
        long revision = session.engine().store().read(Read.NOTHING).revision();
        List<UnrecordedLandings.Found> found =
                git.parts().get().queues().unrecordedLandings(session).find();
        Optional<UnrecordedLandings.Found> again =
                found.stream().filter(UnrecordedLandings.Found::wouldLandAgain).findFirst();
        Optional<Finding> landing = again.map(one ->
                        Finding.problem("store", ahead(one, found.size()) + " Its task would land again.", RECOVER))
                .or(() -> found.stream()
                        .findFirst()
                        .map(one -> Finding.warning("store", ahead(one, found.size()), RECOVER)));
        Optional<Finding> worktree = Optional.of(Finding.warning(
                        "store",
                        "Git is ahead of the store: a worktree has token " + token + ", and the store is at revision "
                                + revision + ".",
                        RECOVER))
                .filter(finding -> token > revision);
        return Stream.concat(landing.stream(), worktree.stream());
    }

    private static String ahead(UnrecordedLandings.Found one, int count) {
        Provenance.Origin landing = one.landing();
        return "Git is ahead of the store, which lacks " + count + " of the landings on " + one.target() + ", such as "
                + landing.landedAs().abbreviated() + " of "
                + (landing.task() != null ? "task " + landing.task() : "entry " + landing.entry()) + ".";
    }
}
