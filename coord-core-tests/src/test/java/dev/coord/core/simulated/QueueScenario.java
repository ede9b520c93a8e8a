package dev.coord.core.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.CommitId;
import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.LeaseRules;
import dev.coord.core.queue.Queues;
import dev.coord.event.Event;
import dev.coord.lease.Resource;
import dev.coord.queue.Consent;
import dev.coord.queue.EntryId;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerOptions;
import dev.coord.queue.QueueEntry;
import dev.coord.queue.QueueSettings;
import dev.coord.queue.Verdict;
import dev.coord.spi.repository.QueueRepository;
import dev.coord.spi.repository.RefMove;
import dev.coord.testkit.repository.InMemoryRepository;
import dev.coord.testkit.repository.ScriptedChecks;
import dev.coord.testkit.sim.Actor;
import dev.coord.testkit.sim.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Two mergers, two authors, a fickle reviewer and somebody who pushes to the target and rewinds it. Beside the
 * simulator's faults, calls on the repository fail or lose their replies, and it refuses one entry's content.
 */
final class QueueScenario {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final MergerOptions OPTIONS =
            MergerOptions.DEFAULT.withTtl(Duration.ofSeconds(3)).withPoll(Duration.ofSeconds(1));

    private final World world;
    private final QueueSettings settings;
    private final UnaryOperator<QueueRepository> tamper;
    private final InMemoryRepository repository = new InMemoryRepository();
    private final ScriptedChecks checks = new ScriptedChecks(repository, this::check);

    /** The log as it was at the instant of each move. */
    private final List<List<Event>> logAtMove = new ArrayList<>();

    private final Set<EntryId> rewound = new HashSet<>();
    private boolean calm;

    QueueScenario(World world, QueueSettings.Builder settings, UnaryOperator<QueueRepository> tamper) {
        this.world = world;
        this.tamper = tamper;
        this.settings = settings.checks(List.of(ScriptedChecks.named("tests")))
                .approvals(1)
                .build();
    }

    void setUp() {
        repository.refuse(files -> files.containsValue("secret"));
        for (String name : List.of("m1", "m2")) {
            world.process(name).service("merger-" + name, this::merge).restartOnCrash();
        }
        world.actor("ann", me -> submit(me, List.of("a=good", "b=bad", "same=ann")));
        world.actor("bob", me -> submit(me, List.of("same=bob", "c=good", "key=secret", "d=good")));
        world.actor("reviewer", this::review);
        world.actor("outsider", this::meddle);
        world.afterwards(this::drain);
        world.afterwards(() -> checks.assertWhatLandedWasChecked("tests"));
        world.afterwards(this::everyMoveHadConsent);
        world.afterwards(this::everyEntryEndedOnceAndTruly);
    }

    private MergeQueue queue(String agent) {
        Engine engine = new Engine(world.store(), world.platform(), PATIENCE);
        return new Queues(tamper.apply(repository.connect(this::step)), checks.runner(), () -> "main", text -> settings)
                .open(engine.session(agent));
    }

    private void step(String call) {
        if (logAtMove.size() < repository.moves().size()) {
            logAtMove.add(world.events());
        }
        if (!calm) {
            world.step(call);
            if (world.choose(40) == 39) {
                throw NotAppliedException.unavailable("The connection broke at: " + call, "Try again.", null);
            }
            if (Set.of("obstacle", "move", "settle").contains(call) && world.choose(6) == 5) {
                loseTheLease();
            }
        }
    }

    /** A pause that outlasts the lease, in the middle of a landing, is too rare to leave to the simulator's own faults. */
    private void loseTheLease() {
        Resource role = new Resource(Resource.Kind.MERGER, "main");
        Session session = new Engine(world.store(), world.platform(), PATIENCE).session("clock");
        tolerating(() -> session.update(tx -> LeaseRules.live(tx, role)
                .map(grant -> LeaseRules.release(tx, role, grant.token()).map(released -> true))
                .orElse(Outcome.ok(false))));
        sleep(Duration.ofMillis(10L << world.choose(9)));
    }

    private Verdict check(String name, SortedMap<String, String> files) {
        sleep(Duration.ofMillis(200));
        return files.containsValue("bad") ? Verdict.failed("Something is bad.") : Verdict.passed();
    }

    private void sleep(Duration time) {
        try {
            world.sleep(time);
        } catch (InterruptedException e) {
            throw NotAppliedException.interrupted("sleeping");
        }
    }

    private void merge(Actor me) throws InterruptedException {
        MergeQueue queue = queue(me.name());
        while (!tolerating(() -> queue.startMerger(OPTIONS))) {
            me.sleep(Duration.ofSeconds(1));
        }
        me.sleep(Limits.LONGEST);
    }

    private void submit(Actor me, List<String> changes) throws InterruptedException {
        MergeQueue queue = queue(me.name());
        String previous = "main";
        for (String change : changes) {
            String[] pathAndContent = change.split("=", -1);
            String branch = me.name() + "-" + pathAndContent[0];
            repository.reset(branch, repository.tip(world.choose(6) == 5 ? previous : "main"));
            repository.commit(branch, pathAndContent[0], pathAndContent[1]);
            tolerating(() -> queue.submit(branch));
            previous = branch;
            me.sleep(Duration.ofMillis(400L * world.choose(4)));
        }
    }

    private void review(Actor me) throws InterruptedException {
        MergeQueue queue = queue(me.name());
        for (int round = 0; round < 10; round++) {
            me.sleep(Duration.ofMillis(200L * (1 + world.choose(8))));
            tolerating(() -> queue.status().open().forEach(entry -> {
                int whim = world.choose(12);
                if (entry.consent() != Consent.GIVEN) {
                    queue.approve(entry.id());
                } else if (whim >= 8) {
                    queue.revoke(entry.id());
                } else if (whim == 7) {
                    queue.object(entry.id(), "On second thought.");
                } else if (whim == 6) {
                    queue.withdraw(entry.id());
                }
            }));
        }
    }

    private void meddle(Actor me) throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            me.sleep(Duration.ofMillis(200L * (1 + world.choose(15))));
            me.step("meddle");
            List<CommitId> history = repository.mainline(repository.tip("main"));
            int deed = world.choose(3);
            if (deed == 1) {
                repository.commit("main", "outside-" + round, "good");
            } else if (deed == 2) {
                List<EntryId> lost = new ArrayList<>(repository.entriesIn(repository.tip("main")));
                repository.reset("main", history.get(world.choose(history.size())));
                lost.removeAll(repository.entriesIn(repository.tip("main")));
                rewound.addAll(lost);
            }
        }
    }

    /** With consent and no more faults, nothing stays in the queue, as long as good entries keep coming. */
    private void drain() {
        calm = true;
        MergeQueue queue = queue("last-reviewer");
        try (Merger merger = queue.startMerger(OPTIONS)) {
            for (int round = 0; round < 20 && !queue.status().open().isEmpty(); round++) {
                if (queue.status().paused() != null) {
                    repository.commit("late-" + round, "late-" + round, "good");
                    queue("latecomer").submit("late-" + round).orElseThrow();
                }
                for (QueueEntry entry : queue.status().open()) {
                    (entry.consent() == Consent.OBJECTED ? queue("reviewer") : queue).approve(entry.id());
                }
                merger.awaitIdle(Duration.ofMinutes(5)).orElseThrow();
                sleep(Duration.ofSeconds(1));
            }
        }
        assertThat(queue.status().open()).isEmpty();
    }

    private void everyMoveHadConsent() {
        for (int i = 0; i < logAtMove.size(); i++) {
            RefMove move = repository.moves().get(i);
            List<EntryId> before = repository.entriesIn(move.from());
            List<EntryId> after = repository.entriesIn(move.to());
            for (EntryId entry : after.subList(before.size(), after.size())) {
                Map<String, String> lastWord = new TreeMap<>();
                for (Event event : about(entry, logAtMove.get(i))) {
                    assertThat(event.kind())
                            .as("%s had ended before %s", entry, move)
                            .isNotIn("EntryLanded", "EntryRejected", "EntryWithdrawn");
                    if (Set.of("EntryApproved", "EntryObjected", "ReviewRevoked")
                            .contains(event.kind())) {
                        lastWord.put(event.agent(), event.kind());
                    }
                }
                assertThat(lastWord.values())
                        .as("reviews of %s at %s", entry, move)
                        .contains("EntryApproved")
                        .doesNotContain("EntryObjected");
            }
        }
        assertThat(logAtMove).hasSameSizeAs(repository.moves());
    }

    private void everyEntryEndedOnceAndTruly() {
        List<EntryId> onTarget = repository.entriesIn(repository.tip("main"));
        assertThat(onTarget).doesNotHaveDuplicates();
        for (Event submitted : world.events()) {
            if (submitted.kind().equals("EntrySubmitted")) {
                EntryId entry = new EntryId(submitted.text("entry").orElseThrow());
                List<Event> endings = about(entry, world.events()).stream()
                        .filter(event -> Set.of("EntryLanded", "EntryRejected", "EntryWithdrawn")
                                .contains(event.kind()))
                        .toList();
                assertThat(endings).as("endings of %s", entry).hasSize(1);
                boolean landed = endings.get(0).kind().equals("EntryLanded");
                assertThat(landed)
                        .as("%s is recorded as landed", entry)
                        .isIn(onTarget.contains(entry), onTarget.contains(entry) || rewound.contains(entry));
                String reason = endings.get(0).text("reason").orElse("");
                if (reason.startsWith("checks") || reason.equals("push-refused")) {
                    assertThat(repository.files(
                                    new CommitId(submitted.text("commit").orElseThrow())))
                            .containsValue(reason.startsWith("checks") ? "bad" : "secret");
                }
            }
        }
    }

    private static List<Event> about(EntryId entry, List<Event> log) {
        return log.stream()
                .filter(event -> event.text("entry").equals(Optional.of(entry.value())))
                .toList();
    }

    private static boolean tolerating(Runnable call) {
        try {
            call.run();
            return true;
        } catch (CoordException e) {
            assertThat(e.code()).as(e.getMessage()).isIn(ErrorCode.UNAVAILABLE, ErrorCode.UNKNOWN);
            return false;
        }
    }
}
