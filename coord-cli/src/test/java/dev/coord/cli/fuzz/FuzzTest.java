package dev.coord.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.core.transfer.StoreTransfer;
import dev.coord.git.disk.Disk;
import dev.coord.runtime.SettingsText;
import dev.coord.runtime.TaskFile;
import dev.coord.runtime.catalogue.Reply;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoredEvent;
import dev.coord.store.file.FileStore;
import dev.coord.testkit.InMemoryStore;
import dev.coord.workflow.Workflow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/**
 * Each parser reads good files with random damage, and answers or refuses in coord's own terms. For a longer run, set
 * {@code jqwik.tries.default}.
 */
@Tag("slow")
class FuzzTest {
    private static final String SETTINGS = """
            target: main
            remote: origin
            max_hold: 2h
            queue:
              setup: [npm ci]
              scopes: {web: [apps/**]}
              checks:
                - &a {name: tests, run: [npm, test], timeout: 30m, scopes: [web]}
                - sh -c 'make "a b"'
              required_checks: [build]
              approvals: 1
              slots: 2
              strategy: squash
            tasks: {max_attempts: 2, max_queue: 9}
            branches: {pattern: "agent/{task}[-{slug}]", allowed_prefixes: [agent/]}
            worktrees: {path: trees, gc_grace: 1h, post_create: [copy: .env, run: ./setup]}
            components: {web: ["apps/{a,b}/**"]}
            repositories: {sdk: ../sdk}
            github: {repository: acme/shop, api_url: "https://github.example/api", land_by: push}
            watchdog: {interval: 1m, reprobes: 3, reprobe_backoff: 30s}
            alerts:
              pager: {webhook: "https://pager.example/hook", kinds: [page], timeout: 15s, format: slack}
              mail: {command: ./mail}
            """;
    private static final Map<String, String> TASKS = Map.of("tasks.yaml", """
            tasks:
              - &a {id: 007, title: "A", priority: -2, tags: web, claims: [src/**], exclusive: true}
              - id: b
                after: [007]
                body: |
                  text
            """, "tasks.jsonl", """
            {"id": "007", "title": "A", "priority": -2, "tags": ["web"], "claims": ["src/**"], "exclusive": true}
            {"id": "b", "after": ["007"], "body": "one\\ntwo"}
            """);
    private static final String WORKFLOW = """
            name: flow
            inputs: {base: string, shards: {type: list<int>, default: [1, 2]}}
            agents: {fixer: }
            steps:
              scan:
                run: ./scan
                with: {n: size(base) + 1}
                produces: {risk: int}
                retry: &a {attempts: 2, backoff: 1s}
                once: true
                verify: {handler: look}
                max_visits: 2
                next: [{if: "risk > 3 && shards.exists(s, s == risk)", to: mend}, done]
                on_exhausted: ask
              mend:
                each: {shard: shards}
                limit: 2
                parallel: {fix: {task: Mend, agent: fixer, with: [shard], produces: {commit: string}}}
                next: scan
              ask: {gate: Stop, by: [lead], with: [failure], timeout: 1d, next: done}
              done: {stop: succeeded, with: [base]}
            """;
    private static final int COMMITS = 12;

    private Path dir;
    private String export = "";
    private List<StoredEvent> events = List.of();
    private final Map<Path, byte[]> journal = new TreeMap<>();

    /** Keeps a store's files as a crash would leave them: a checkpoint, and a journal that goes on after it. */
    @BeforeProperty
    void writeAStore() throws IOException {
        dir = Files.createTempDirectory(Path.of("target"), "fuzz").toAbsolutePath();
        for (int half = 0; half < 2; half++) {
            try (Store store = FileStore.open(dir.resolve("good"))) {
                for (int i = 0; i < COMMITS / 2; i++) {
                    store.commit(List.of(Commit.before(Instant.MAX)
                            .put(new Key(half + "/" + i), "value")
                            .event("event " + i)
                            .build()));
                }
                events = store.events(0, COMMITS).events();
                ByteArrayOutputStream out = new ByteArrayOutputStream();
                StoreTransfer.of(store).export(out);
                export = out.toString(UTF_8);
                for (Path file : Disk.list(dir.resolve("good"))) {
                    if (!file.endsWith("journal.lock")) {
                        journal.put(file.getFileName(), Files.readAllBytes(file));
                    }
                }
            }
        }
    }

    @AfterProperty
    void removeDirectory() {
        Disk.delete(dir);
    }

    @Example
    void theUndamagedFilesAreGood() {
        assertThat(SettingsText.queue(SETTINGS).checks()).hasSize(2);
        assertThat(Workflow.parse(dir.resolve("flow.yaml"), WORKFLOW).name()).isEqualTo("flow");
    }

    @Example
    void anExportThatWindowsSavedIsGoodAndAnEndlessLineIsNot() {
        byte[] saved = ("\uFEFF" + export.replace("\n", "\r\n")).getBytes(UTF_8);
        try (Store store = new InMemoryStore()) {
            assertThatThrownBy(() -> StoreTransfer.of(store).restore(new ByteArrayInputStream(new byte[33 << 20])))
                    .hasMessageContaining("Line 1 of the export is longer than");
            assertThat(StoreTransfer.of(store)
                            .restore(new ByteArrayInputStream(saved))
                            .events())
                    .isEqualTo(COMMITS);
        }
    }

    @Property(seed = "1")
    void settings(@ForAll Random random) {
        String text = new String(Damage.text(random, SETTINGS), UTF_8);
        readOrRefuse(text, () -> SettingsText.queue(text));
    }

    @Property(seed = "2")
    void taskFiles(@ForAll Random random) throws IOException {
        String name = random.nextBoolean() ? "tasks.yaml" : "tasks.jsonl";
        byte[] text = Damage.text(random, TASKS.get(name));
        Path file = Files.write(dir.resolve(name), text);
        readOrRefuse(new String(text, UTF_8), () -> TaskFile.read(file));
    }

    @Property(seed = "3")
    void workflows(@ForAll Random random) {
        String text = new String(Damage.text(random, WORKFLOW), UTF_8);
        readOrRefuse(text, () -> Workflow.parse(dir.resolve("flow.yaml"), text).mermaid());
    }

    @Property(seed = "4")
    void anExportIsImportedWholeOrNotAtAll(@ForAll Random random) {
        byte[] text = Damage.text(random, export);
        try (Store store = new InMemoryStore()) {
            boolean read = readOrRefuse(
                    new String(text, UTF_8), () -> StoreTransfer.of(store).restore(new ByteArrayInputStream(text)));
            assertThat(store.events(0, COMMITS).events()).isEqualTo(read ? events : List.of());
            assertThat(store.read(Read.of(Range.of("", COMMITS))).pages().get(0))
                    .hasSize(read ? COMMITS : 0);
        }
    }

    /** Damage that runs to the journal's end cannot be told from a torn write, so only that may lose a commit. */
    @Property(seed = "5")
    void aJournalGivesWhatWasWrittenOrIsCalledDamaged(@ForAll Random random) throws IOException {
        Path copy = Files.createTempDirectory(dir, "bad");
        Path victim = Damage.any(random, List.copyOf(journal.keySet()));
        byte[] good = journal.get(victim);
        byte[] bad = Damage.bytes(random, good);
        for (Map.Entry<Path, byte[]> file : journal.entrySet()) {
            Files.write(copy.resolve(file.getKey()), file.getKey().equals(victim) ? bad : file.getValue());
        }
        try (Store store = FileStore.open(copy)) {
            List<StoredEvent> found = store.events(0, COMMITS).events();
            assertThat(found).isEqualTo(events.subList(0, found.size()));
            assertThat(store.read(Read.of(Range.of("", COMMITS))).pages().get(0))
                    .hasSameSizeAs(found);
            if (found.size() < COMMITS) {
                int lastWrite = new String(good, ISO_8859_1).lastIndexOf("\u00ff\u00c0\u000f\u00d1");
                assertThat(lastWrite).isPositive();
                assertThat(bad.length < good.length
                                || !Arrays.equals(good, lastWrite, good.length, bad, lastWrite, good.length))
                        .as("the last write is damaged")
                        .isTrue();
            }
        } catch (NotAppliedException e) {
            assertThat(e.code()).as(e.toString()).isEqualTo(ErrorCode.DAMAGED);
        } finally {
            Disk.delete(copy);
        }
    }

    private static boolean readOrRefuse(String text, Runnable read) {
        try {
            read.run();
            return true;
        } catch (RuntimeException e) {
            if (Reply.explain(e).code() != ErrorCode.INVALID) {
                throw new AssertionError(e + " for:\n" + text, e);
            }
            return false;
        }
    }
}
