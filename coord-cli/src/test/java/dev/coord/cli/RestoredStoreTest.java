package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.git.disk.Disk;
import dev.coord.runtime.Stores;
import dev.coord.servers.Server;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store goes back to an earlier state, and the repository does not. */
@Tag("slow")
class RestoredStoreTest {
    @TempDir
    Path temp;

    private ScratchRepository repo;
    private Cli cli;

    private interface Step {
        void run() throws SQLException;
    }

    @BeforeEach
    void create() {
        repo = ScratchRepository.create(temp.resolve("repo"));
        repo.commit("coord.yaml", "queue: {checks: []}\nworktrees: {per_task: true}\n");
        cli = Cli.in(repo.path()).as("alice");
    }

    @Test
    void afterARestoreOfTheFileStoreNothingLandsTwice() throws SQLException {
        goOnAfter(() -> cli.ok("store", "export", "../backup"), () -> {
            Disk.delete(repo.path().resolve(".git/coord"));
            cli.ok("store", "import", "../backup");
        });
    }

    @Test
    void norAfterPostgresComesBackWithoutItsLastCommits() throws IOException, SQLException {
        try (Server server = Server.postgres();
                Connection admin = DriverManager.getConnection(server.url());
                Statement sql = admin.createStatement()) {
            sql.execute("CREATE DATABASE fleet");
            cli = cli.with("COORD_STORE", server.url().replace("/postgres?", "/fleet?"));
            goOnAfter(() -> sql.execute("CREATE DATABASE standby TEMPLATE fleet"), () -> {
                sql.execute("DROP DATABASE fleet WITH (FORCE)");
                sql.execute("ALTER DATABASE standby RENAME TO fleet");
            });
        }
    }

    @Test
    void aStoreThatWasEmptiedIsANewStart() {
        land("t");
        Disk.delete(repo.path().resolve(".git/coord"));

        cli.ok("mutex", "acquire", "m");
        cli.ok("mutex", "acquire", "n");
    }

    @Test
    void theDoctorNamesAClockThatWasFastAndARecoveryFreesWhatCannotExpire() {
        Instant anHourFast = Instant.now().plus(Duration.ofHours(1));
        try (Store store = Stores.open("file:.git/coord", "default", repo.path())) {
            store.restore(new StoreImage(1, anHourFast, 0, 0, List.of(), List.of()));
            assertThat(store.read(Read.NOTHING).now()).isAfter(Instant.now());
        }
        cli.ok("mutex", "acquire", "m", "--ttl", "1s");

        assertThat(cli.fails(3, "held", "mutex", "acquire", "m").toString()).contains("clock", "store recover");
        JsonNode doctor = cli.ok("doctor");
        assertThat(doctor.get("healthy").asBoolean()).isFalse();
        assertThat(doctor.toString()).contains("ahead of this machine's clock");

        cli.ok("store", "recover");
        cli.ok("mutex", "acquire", "m");
    }

    private void goOnAfter(Step backUp, Step restore) throws SQLException {
        cli.ok("task", "add", "ready");
        cli.ok("task", "add", "next", "--after", "ready");
        cli.ok("start", "held");
        submit("queued");
        backUp.run();
        land("ready");
        land("new");
        long lostToken = cli.ok("mutex", "acquire", "m").get("token").asLong();
        restore.run();

        assertThat(cli.fails(5, "damaged", "start", "ready").toString()).contains("lost commits", "store recover");
        assertThat(cli.ok("doctor").get("healthy").asBoolean()).isFalse();

        // A machine that never saw the later commits has only Git to go by.
        Cli other = cli.at(repo.cloneTo(temp.resolve("other")).path());
        other = cli.environment().containsKey("COORD_STORE")
                ? other
                : other.with("COORD_STORE", "file:" + repo.path().resolve(".git/coord"));
        JsonNode doctor = other.ok("doctor");
        assertThat(doctor.get("healthy").asBoolean()).isFalse();
        assertThat(doctor.toString()).contains("Git is ahead of the store, which lacks 3", "would land again");

        JsonNode recovered = cli.ok("store", "recover");

        assertThat(recovered.get("tasksLanded")).map(JsonNode::asText).containsExactly("queued", "ready", "new");
        assertThat(cli.ok("doctor").toString()).doesNotContain("Git is ahead", "lost commits");
        assertThat(cli.ok("mutex", "acquire", "m").get("token").asLong()).isGreaterThan(lostToken);
        cli.fails(3, "too-late", "start", "ready");
        cli.fails(3, "too-late", "start", "new");
        JsonNode held = cli.ok("task", "show", "held");
        assertThat(held.get("state").asText() + " " + held.get("failures")).isEqualTo("ready 0");
        land("next");
        assertThat(repo.git("log", "--first-parent", "--format=%(trailers:key=Coord-Entry,valueonly)", "main")
                        .lines()
                        .filter(line -> !line.isEmpty()))
                .containsExactly("e4", "e3", "e2", "e1");
    }

    private void submit(String task) {
        Path worktree = Path.of(cli.ok("start", task).get("worktree").asText());
        ScratchRepository.at(worktree).commit(task, "done");
        cli.at(worktree).ok("submit");
    }

    private void land(String task) {
        submit(task);
        cli.ok("queue", "run", "--until-empty");
    }
}
