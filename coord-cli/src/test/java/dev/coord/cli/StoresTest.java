package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.Outcome;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Settings;
import dev.coord.runtime.Stores;
import dev.coord.servers.Server;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreProvider;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class StoresTest {
    private static final int TASKS = Integer.getInteger("coord.tasks", 8);

    @TempDir
    Path temp;

    @Test
    void aMoveKeepsEverythingAndTheOldStoreGrantsNoMore() {
        moveThrough("jdbc:sqlite:../moved.db", "git+origin", "jdbc:h2:../moved", "file:../moved");
    }

    @Test
    void soDoesAMoveFromFilesToPostgres() throws IOException {
        try (Server server = Server.postgres()) {
            moveThrough(server.url());
        }
    }

    @Test
    void aCheckDoesNotGetTheStoresPassword() {
        ScratchRepository repo = ScratchRepository.create(temp.resolve("repo"));
        repo.commit(
                "coord.yaml", "queue: {checks: [{name: env, run: [sh, -c, 'env > " + temp.resolve("seen") + "']}]}");
        repo.git("checkout", "-b", "change");
        repo.commit("file", "x");
        Cli cli = Cli.in(repo.path()).with("COORD_STORE", "jdbc:h2:../secret;USER=me;PASSWORD=hunter2");
        cli.ok("submit", "--branch", "change");

        assertThat(cli.spawn("queue", "run", "--until-empty").status()).isZero();

        assertThat(temp.resolve("seen"))
                .content()
                .contains("COORD_STORE=withheld:")
                .doesNotContain("hunter2");
    }

    private void moveThrough(String... urls) {
        ScratchRepository repo = ScratchRepository.create(temp.resolve("repo"));
        repo.addOrigin(temp.resolve("origin.git"));
        Cli from = Cli.in(repo.path()).as("alice");
        from.ok("task", "add", "t", "--body", "caf\u00e9\n");
        long token = from.ok("mutex", "acquire", "m", "--request-id", "first")
                .path("token")
                .asLong();

        for (String url : urls) {
            Cli to = from.with("COORD_STORE", url);
            JsonNode exported = from.ok("store", "export", "../export.jsonl", "--seal");
            assertThat(from.fails(5, "unavailable", "mutex", "acquire", "other")
                            .path("message")
                            .asText())
                    .contains("sealed");
            assertThat(to.ok("store", "import", "../export.jsonl"))
                    .isEqualTo(exported)
                    .isEqualTo(to.ok("store", "verify"));

            assertThat(to.json("events").out()).isEqualTo(from.json("events").out());
            assertThat(to.ok("task", "show", "t")).isEqualTo(from.ok("task", "show", "t"));
            to.fails(3, "held", "mutex", "acquire", "m");
            long next = to.ok("mutex", "acquire", url).path("token").asLong();
            assertThat(next).isGreaterThan(token);
            assertThat(to.fails(2, "invalid", "store", "import", "../export.jsonl")
                            .path("message")
                            .asText())
                    .contains("not empty");
            token = next;
            from = to;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file:new", "jdbc:sqlite:new.db"})
    void anExportThatIsCutOrAlteredImportsNothing(String url) throws IOException {
        Cli old = Cli.in(temp).with("COORD_STORE", "file:old");
        old.ok("mutex", "acquire", "deploy");
        old.ok("store", "export", "good");
        old.ok("mutex", "acquire", "a backup does not stop the store");
        String good = Files.readString(temp.resolve("good"));
        Cli fresh = old.with("COORD_STORE", url);

        for (String bad : List.of(
                "",
                "notes\n",
                good.substring(0, good.lastIndexOf('{')),
                good.substring(0, good.length() / 2),
                good.replace("deploy", "deplov"))) {
            Files.writeString(temp.resolve("bad"), bad);
            assertThat(fresh.fails(2, "invalid", "store", "import", "bad")
                            .path("message")
                            .asText())
                    .contains("of the export");
        }
        Files.writeString(temp.resolve("windows"), good.replace("\n", "\r\n"));
        assertThat(fresh.ok("store", "import", "windows").path("events").asInt())
                .isEqualTo(1);
    }

    @Test
    void aWrongPathSealsAndReplacesNothing() throws IOException {
        Cli cli = Cli.in(temp).with("COORD_STORE", "file:store");
        Files.writeString(temp.resolve("notes"), "mine");
        cli.fails(2, "invalid", "store", "export", "notes", "--seal");
        cli.fails(2, "invalid", "store", "export", "no/such/directory", "--seal");
        cli.ok("mutex", "acquire", "m");
        assertThat(temp.resolve("notes")).hasContent("mine");
    }

    @Test
    void verifyNamesWhatIsDamaged() {
        try (Store store = Stores.open("file:store", "default", temp)) {
            store.commit(List.of(Commit.before(Instant.MAX)
                    .put(new Key("lease/x"), "{not json")
                    .build()));
        }
        assertThat(Cli.in(temp)
                        .fails(5, "damaged", "store", "verify", "--store", "file:store")
                        .path("message")
                        .asText())
                .contains("lease/x");
    }

    @Test
    void aCustomStoreIsFoundOnTheClassPath() {
        Cli.in(temp).ok("mutex", "acquire", "m", "--store", "memory:");
        assertThat(Cli.in(temp)
                        .fails(2, "invalid", "status", "--store", "redis://:hunter2@localhost")
                        .toString())
                .contains("memory:", "COORD_CLASSPATH")
                .doesNotContain("hunter2");
    }

    @Test
    void aPasswordIsInNoOutputEvenWithDebug() {
        Cli.Result result = Cli.in(temp)
                .spawn("mutex", "acquire", "m", "--debug", "--store", "jdbc:h2:./secret;USER=me;PASSWORD=hunter2");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.toString()).contains("INFO").doesNotContain("hunter2");
        assertThat(Cli.in(temp)
                        .fails(5, "unavailable", "events", "--store", "jdbc:h2:./secret;USER=me;PASSWORD=hunter3")
                        .toString())
                .contains("password")
                .doesNotContain("hunter");
    }

    /** Every clone goes for every task, in the same order. {@code -Dcoord.tasks=100} is the full size. */
    @Test
    void sixteenClonesRaceThroughTheTasksWithNothingButARemote() {
        ScratchRepository origin =
                ScratchRepository.create(temp.resolve("seed")).addOrigin(temp.resolve("origin.git"));
        String branches = origin.git("for-each-ref", "refs/heads");

        List<CompletableFuture<List<Integer>>> clones = IntStream.range(0, 16)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> {
                            Path clone =
                                    origin.cloneTo(temp.resolve("clone-" + n)).path();
                            try (GitCoord coord = GitCoord.builder(clone)
                                    .store("git+origin")
                                    .settings(Settings.DEFAULT.withWork(
                                            work -> work.remote("origin").perTask(true)))
                                    .open()) {
                                return IntStream.range(0, TASKS)
                                        .filter(task -> {
                                            Outcome<Work> work =
                                                    coord.agent("agent-" + n).start("task-" + task);
                                            work.refusal()
                                                    .ifPresent(refusal -> assertThat(refusal.message())
                                                            .contains("is held by agent-"));
                                            return work.isOk();
                                        })
                                        .boxed()
                                        .toList();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        assertThat(clones.stream().flatMap(clone -> clone.join().stream()).sorted())
                .isEqualTo(IntStream.range(0, TASKS).boxed().toList());
        assertThat(origin.git("for-each-ref", "refs/heads")).isEqualTo(branches);
        assertThat(Cli.in(temp.resolve("clone-0"))
                        .json("events", "--kind", "TaskStarted", "--store", "git+origin")
                        .lines())
                .hasSize(TASKS);
    }

    public static final class MemoryStores implements StoreProvider {
        @Override
        public String urlPrefix() {
            return "memory:";
        }

        @Override
        public Store open(String url, String namespace, Path workingDirectory) {
            return new InMemoryStore();
        }
    }
}
