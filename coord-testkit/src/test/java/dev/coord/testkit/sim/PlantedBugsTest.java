package dev.coord.testkit.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Guard;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.event.Event;
import dev.coord.lease.Grant;
import dev.coord.lease.Resource;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Read;
import dev.coord.testkit.check.GuardedResource;
import dev.coord.testkit.check.Invariant;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each protocol here is written twice, with its bug and without, and the simulator must tell the two apart. */
class PlantedBugsTest {
    private static final Duration TTL = Duration.ofSeconds(5);
    private static final Resource LOCK = Resource.named("lock");
    private static final Table<String> NOTES = new Table<>("note", String.class);
    private static final Key MARK = new Key("mark");

    enum Bug {
        NO_TOKEN_CHECK,
        BLIND_RETRY,
        RELEASE_BY_NAME,
        APPROVAL_READ_TOO_EARLY,
        SCAN_WITHOUT_A_GUARD,
        SILENCE_TAKEN_FOR_FAILURE,
        RENEWAL_WITHOUT_A_DEADLINE,
        CRASH_BETWEEN_TWO_COMMITS
    }

    @ParameterizedTest
    @EnumSource
    void isFoundWithinAThousandSchedulesAndShrinksToTenSteps(Bug bug) {
        Simulation planted = simulation(bug, true);

        RaceFound found = assertThrows(RaceFound.class, () -> planted.explore(1, 1000));

        Run shrunk = found.run();
        assertThat(shrunk.finding().orElseThrow().kind()).as("%s", shrunk).isEqualTo(Finding.Kind.VIOLATION);
        assertThat(shrunk.timeline()).as("%s", shrunk).hasSizeLessThanOrEqualTo(10);
        assertThat(shrunk.schedule().size()).isBetween(1, 10);
        RaceFound again = assertThrows(
                RaceFound.class, () -> planted.replay(shrunk.schedule().toString()));
        assertThat(again.run().fingerprint()).isEqualTo(shrunk.fingerprint());
        System.out.printf(
                Locale.ROOT,
                "%s: seed %s, %d moves, %d steps%n",
                bug,
                found.original(),
                shrunk.schedule().size(),
                shrunk.timeline().size());
    }

    @ParameterizedTest
    @EnumSource
    void isNotFoundOnceItIsFixed(Bug bug) {
        assertThatCode(() -> simulation(bug, false).explore(1, 250)).doesNotThrowAnyException();
    }

    private static Simulation simulation(Bug bug, boolean planted) {
        return Simulation.of(world -> {
            switch (bug) {
                case NO_TOKEN_CHECK -> writeUnderALease(world, planted);
                case BLIND_RETRY -> retry(world, planted);
                case RELEASE_BY_NAME -> release(world, planted);
                case APPROVAL_READ_TOO_EARLY -> land(world, planted);
                case SCAN_WITHOUT_A_GUARD -> claim(world, planted);
                case SILENCE_TAKEN_FOR_FAILURE -> settle(world, planted);
                case RENEWAL_WITHOUT_A_DEADLINE -> renew(world, planted);
                case CRASH_BETWEEN_TWO_COMMITS -> start(world, planted);
            }
        });
    }

    private static void writeUnderALease(World world, boolean planted) {
        twoHolders(
                world,
                (session, token) -> session.update(tx -> {
                    if (planted || LeaseRules.heldWith(tx, LOCK, token).isOk()) {
                        tx.emit(NewEvent.event("test", "Wrote").with("token", token));
                    }
                    return Outcome.ok(true);
                }));
        world.afterwards(() -> {
            GuardedResource record = new GuardedResource("The record");
            world.events().stream()
                    .filter(event -> event.kind().equals("Wrote"))
                    .forEach(event -> record.write(new Token((Long) event.data().get("token"))));
        });
    }

    private static void release(World world, boolean planted) {
        twoHolders(
                world,
                (session, token) -> session.update(tx -> {
                            Optional<Grant> byName = LeaseRules.live(tx, LOCK)
                                    .filter(live -> live.agent().equals(tx.agent()));
                            return LeaseRules.release(
                                    tx,
                                    LOCK,
                                    planted && byName.isPresent() ? byName.get().token() : token);
                        })
                        .toOptional()
                        .ifPresent(ended -> assertThat(ended.token())
                                .as("the grant that it ended")
                                .isEqualTo(token)));
    }

    private static void land(World world, boolean planted) {
        Row<String> revoked = NOTES.at("revoked");
        world.actor("merger", me -> {
            Session session = session(world, "merger");
            boolean wasApproved = session.read(tx -> tx.get(revoked).isEmpty());
            me.step("runs the checks");
            session.update(tx -> {
                if (planted ? wasApproved : tx.get(revoked).isEmpty()) {
                    tx.emit(NewEvent.event("test", "Landed"));
                }
                return Outcome.ok(true);
            });
        });
        world.actor("reviewer", me -> session(world, "reviewer").update(tx -> note(tx, revoked, "Revoked")));
        world.afterwards(() -> assertThat(kinds(world)).isNotEqualTo(List.of("Revoked", "Landed")));
    }

    private static void claim(World world, boolean planted) {
        for (String name : List.of("alice", "bob")) {
            world.actor(
                    name,
                    me -> session(world, name).update(tx -> {
                        if (!planted) {
                            tx.guard(Guard.of("notes"));
                            tx.bump(Guard.of("notes"));
                        }
                        return tx.scan(NOTES.under()).isEmpty()
                                ? note(tx, NOTES.at(name), "Claimed")
                                : Outcome.ok(false);
                    }));
        }
        world.verify(Invariant.atMostOnce("Claimed"));
    }

    private static void start(World world, boolean planted) {
        world.actor("alice", me -> {
            Session session = session(world, "alice");
            session.update(tx -> note(tx, NOTES.at("task"), "Taken")
                    .flatMap(taken -> planted ? Outcome.ok(true) : note(tx, NOTES.at("branch"), "Branched")));
            if (planted) {
                session.update(tx -> note(tx, NOTES.at("branch"), "Branched"));
            }
        });
        world.afterwards(() -> assertThat(kinds(world)).isIn(List.of(), List.of("Taken", "Branched")));
    }

    private static void retry(World world, boolean planted) {
        world.actor("payer", me -> {
            Commit.Builder pay = change(world).put(MARK, "").event("Paid");
            Commit commit = (planted ? pay : pay.expect(MARK, Commit.ABSENT)).build();
            while (send(world, commit) instanceof CommitResult.Unknown) {
                world.note("tries again");
            }
        });
        world.afterwards(() -> assertThat(lastSeq(world)).as("payments").isLessThanOrEqualTo(1));
    }

    private static void settle(World world, boolean planted) {
        world.actor("payer", me -> {
            Commit.Builder once = change(world).expect(MARK, Commit.ABSENT).put(MARK, "");
            Commit fence = once.build();
            CommitResult result = send(world, once.event("Paid").build());
            while (!planted && result instanceof CommitResult.Unknown) {
                result = send(world, fence);
            }
            long reported = lastSeq(world);
            world.afterwards(() -> assertThat(lastSeq(world)).as("payments").isEqualTo(reported));
        });
    }

    private static void renew(World world, boolean planted) {
        Instant expiry = world.now().plus(TTL);
        world.actor("holder", me -> {
            if (world.store().read(Read.NOTHING).now().isBefore(expiry)) {
                Commit renewal = (planted ? change(world) : Commit.before(expiry))
                        .event("Renewed")
                        .build();
                if (send(world, renewal) instanceof CommitResult.Applied applied) {
                    assertThat(applied.at()).as("the time of the renewal").isBefore(expiry);
                }
            }
        });
    }

    /** Two processes under one name each take the lease if they can, work for a second, and act on it once. */
    private static void twoHolders(World world, BiConsumer<Session, Token> act) {
        for (int i = 0; i < 2; i++) {
            Duration delay = TTL.plusSeconds(1).multipliedBy(i);
            world.actor("builder-" + i, me -> {
                Session session = session(world, "builder");
                me.sleep(delay);
                Outcome<Grant> grant = session.update(tx -> LeaseRules.grant(tx, LOCK, TTL, null));
                me.sleep(Duration.ofSeconds(1));
                grant.toOptional().ifPresent(held -> act.accept(session, held.token()));
            });
        }
    }

    private static Outcome<Boolean> note(Tx tx, Row<String> row, String kind) {
        tx.put(row, kind);
        tx.emit(NewEvent.event("test", kind));
        return Outcome.ok(true);
    }

    private static Session session(World world, String agent) {
        return new Engine(world.store(), world.platform(), Duration.ofSeconds(30)).session(agent);
    }

    private static List<String> kinds(World world) {
        return world.events().stream().map(Event::kind).toList();
    }

    private static Commit.Builder change(World world) {
        return Commit.before(world.now().plus(Duration.ofHours(1)));
    }

    private static CommitResult send(World world, Commit commit) {
        return world.store().commit(List.of(commit)).get(0);
    }

    private static long lastSeq(World world) {
        return world.store().read(Read.NOTHING).lastSeq();
    }
}
