package dev.coord.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.coord.queue.Merger;
import dev.coord.queue.Verdict;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import dev.coord.testkit.ScratchRepository;
import dev.coord.watch.Expectation;
import dev.coord.watch.Heartbeat;
import dev.coord.watch.Heartbeats;
import dev.coord.watch.Watchdog;
import dev.coord.watch.WatchdogSettings;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard in a real browser. With {@code -Dscreenshots=DIR} it leaves a picture of each fleet there. */
@Tag("slow")
class DashboardTest {
    @TempDir
    static Path profile;

    private static Browser browser;

    @TempDir
    Path dir;

    private final ManualClock clock = new ManualClock(Instant.parse("2030-01-01T09:00:00Z"));
    private GitCoord coord;

    @BeforeAll
    static void startBrowser() throws Exception {
        browser = new Browser(profile);
    }

    @AfterAll
    static void endBrowser() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
    }

    @BeforeEach
    void openRepository() {
        coord = GitCoord.builder(ScratchRepository.create(dir).path())
                .store(new InMemoryStore(clock))
                .open();
    }

    @AfterEach
    void nothingWentWrongInThePage() {
        coord.close();
        assertThat(browser.complaints).isEmpty();
    }

    private void picture(String name) throws Exception {
        if (System.getProperty("screenshots") != null) {
            browser.screenshot(Path.of(System.getProperty("screenshots"), name));
        }
    }

    @Test
    void emptyFleetSaysWhatToDoThenComesAliveWithAgentsTextAsText() throws Exception {
        try (FleetServer server = FleetServer.builder(coord).start()) {
            browser.open(server.url());
            browser.awaitText("connection", "live");
            browser.awaitText("agents", "coord start");
            picture("dashboard-empty.png");

            String markup = "<img src=x onerror=\"document.title='run'\"></td><script>alert(1)</script>";
            GitAgent agent = coord.agent(markup);
            agent.heartbeats().beat(Heartbeat.of(markup).from(markup).withNote(markup));
            agent.mutex(markup).tryLock(Duration.ofMinutes(1)).orElseThrow();
            agent.flags().set(markup, markup);
            agent.announce(Duration.ofMinutes(1));
            for (String part : List.of("streams", "claims", "agents", "timeline")) {
                browser.awaitText(part, markup);
            }
            assertThat(browser.evaluate("document.title + document.querySelectorAll('main img, main script').length"))
                    .isEqualTo("coord0");
            assertThat(browser.evaluate("performance.getEntriesByType('resource').map(each => each.name).join('\\n')")
                            .lines())
                    .isNotEmpty()
                    .allMatch(url -> url.startsWith(server.url().toString()));
        }
        browser.awaitText("connection", "does not answer");
    }

    @Test
    void busyFleetShowsOnlyToWhoeverHasTheToken() throws Exception {
        String token = "0123456789abcdef";
        playAMorning();
        try (FleetServer server = FleetServer.builder(coord).token(token).start()) {
            browser.open(server.url());
            browser.awaitText("connection", "token is missing");
            assertThat(browser.evaluate("document.body.innerText"))
                    .contains("needs its token")
                    .doesNotContain("builder");
            browser.evaluate("document.getElementById('token').value = '" + token
                    + "'; document.querySelector('button').click()");

            browser.awaitText("connection", "live");
            assertThat(browser.awaitText("incidents", "i1")).contains("open", "mac-mini", "backup, nightly-tests");
            assertThat(browser.awaitText("agents", "builder-5")).contains("Paginate the orders API");
            assertThat(browser.awaitText("queue", "Add a dark theme")).contains("queued");
            assertThat(browser.awaitText("claims", "db/migrations/**")).contains("exclusive", "deploy");
            assertThat(browser.awaitText("streams", "rate limited")).contains("down", "failing");
            browser.awaitText("timeline", "IncidentOpened");
            picture("dashboard.png");
        }
    }

    @Test
    void anotherPageCannotDriveTheServer() throws Exception {
        try (FleetServer server = FleetServer.builder(coord).start()) {
            HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            other.createContext("/", exchange -> {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, 0);
                exchange.close();
            });
            other.start();
            try {
                browser.open(URI.create("http://127.0.0.1:" + other.getAddress().getPort() + "/"));
                assertThat(browser.evaluate("fetch('" + server.url()
                                + "heartbeats/forged', {method: 'POST', mode: 'no-cors'}).then(reply => reply.type)"))
                        .as("the request arrived, and was answered")
                        .isEqualTo("opaque");
                assertThat(coord.agent("test").heartbeats().list()).isEmpty();
            } finally {
                other.stop(0);
            }
        }
    }

    private void playAMorning() {
        List<List<String>> tasks = List.of(
                List.of("login", "Add login with OAuth", "src/auth/**"),
                List.of("cache", "Cache product pages", "src/catalog/**"),
                List.of("theme", "Add a dark theme", "web/styles/**"),
                List.of("index", "Index orders by customer", "db/migrations/**"),
                List.of("orders", "Paginate the orders API", "src/orders/**"),
                List.of("docs", "Describe the webhooks", "docs/**"));
        GitAgent planner = coord.agent("planner");
        tasks.forEach(task -> planner.tasks().add(TaskSpec.of(task.get(0)).withTitle(task.get(1))));
        Map.of(
                        "backup",
                        "mac-mini",
                        "nightly-tests",
                        "mac-mini",
                        "triage",
                        "build-1",
                        "deps-update",
                        "build-1",
                        "link-check",
                        "build-2")
                .forEach((stream, host) -> planner.heartbeats()
                        .expect(Expectation.of(stream, Duration.ofMinutes(10)).on(host)));
        Watchdog watchdog = coord.agent("watchdog")
                .watchdog(WatchdogSettings.builder()
                        .receiver("pager", alert -> {})
                        .build());
        Heartbeats heartbeats = coord.agent("cron").heartbeats();
        List<Work> started = new ArrayList<>();
        for (int minute = 0; minute <= 18; minute++) {
            clock.advance(Duration.ofMinutes(1));
            Stream.of("triage", "link-check", "backup", "nightly-tests")
                    .limit(minute < 3 ? 4 : 2)
                    .forEach(heartbeats::beat);
            heartbeats.beat(
                    minute < 15
                            ? Heartbeat.of("deps-update")
                            : Heartbeat.failure("deps-update").withNote("rate limited"));
            if (minute % 3 == 1 && started.size() < 5) {
                List<String> task = tasks.get(started.size());
                StartRequest request =
                        StartRequest.task(task.get(0)).claiming(task.get(2)).detached();
                started.add(coord.agent("builder-" + (started.size() + 1))
                        .start(task.get(0).equals("index") ? request.exclusive() : request)
                        .orElseThrow());
            }
            if (minute == 8 || minute == 14 || minute == 17) {
                Work work = started.get(Math.max(0, minute - 11) / 3);
                ScratchRepository.at(work.worktree()).write("file-" + minute, "x");
                work.commitAndSubmit(work.task().title());
            }
            if (minute == 9) {
                try (Merger merger = coord.queue().startMerger(candidate -> Verdict.passed())) {
                    merger.awaitIdle(Duration.ofMinutes(1)).orElseThrow();
                }
            }
            watchdog.sweep().orElseThrow();
        }
        coord.agent("releaser").mutex("deploy").tryLock(Duration.ofMinutes(5)).orElseThrow();
        clock.advance(Duration.ofSeconds(12));
    }
}
