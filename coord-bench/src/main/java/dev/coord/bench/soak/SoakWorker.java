package dev.coord.bench.soak;

import static java.util.Objects.requireNonNull;

import dev.coord.CoordException;
import dev.coord.NotAppliedException;
import dev.coord.git.disk.Disk;
import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerOptions;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.work.StartRequest;
import dev.coord.work.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** An agent that takes mutexes, appends events and does tasks until it is killed, and carries on through every error. */
public final class SoakWorker {
    private static final Duration TTL = Duration.ofSeconds(20);

    private final GitAgent agent;
    private final Ledger ledger;
    private final Random random = new Random();
    private int events;

    private SoakWorker(GitAgent agent, Ledger ledger) {
        this.agent = agent;
        this.ledger = ledger;
    }

    /** Takes its name, the repository, the store's URL, the ledger, and whether it also stands by as a merger. */
    public static void main(String[] arguments) throws Exception {
        try (GitCoord coord = GitCoord.builder(Path.of(arguments[1]))
                        .store(arguments[2])
                        .open();
                Merger merger = Boolean.parseBoolean(arguments[4])
                        ? coord.agent(arguments[0])
                                .queue()
                                .startMerger(MergerOptions.DEFAULT
                                        .withTtl(TTL)
                                        .withChecks(Check.command("test", "-f", "README.md")))
                        : null) {
            SoakWorker worker = new SoakWorker(coord.agent(arguments[0]), new Ledger(Path.of(arguments[3])));
            while (!Thread.interrupted()) {
                worker.step();
                Thread.sleep(100);
            }
        }
    }

    private void step() {
        try {
            int dice = random.nextInt(200);
            if (dice == 0) {
                agent.worktrees().gc();
            } else if (dice < 10) {
                agent.start(StartRequest.next().ttl(TTL)).toOptional().ifPresent(this::work);
            } else if (dice < 100) {
                append();
            } else {
                lock();
            }
        } catch (CoordException e) {
            System.err.println(Instant.now() + " " + e.code() + ": " + e.getMessage());
        } catch (RuntimeException e) {
            ledger.note(Ledger.CRASHED, e + " " + List.of(e.getStackTrace()));
        }
    }

    private void append() {
        String name = agent.name() + "/" + events++;
        try {
            agent.events().append("Note", Map.of("name", name));
            ledger.note(Ledger.APPLIED, name);
        } catch (NotAppliedException e) {
            ledger.note(Ledger.NOT_APPLIED, name);
        }
    }

    private void lock() {
        Duration brief = Duration.ofSeconds(2);
        agent.mutex("mutex-" + random.nextInt(4))
                .lock(brief, brief)
                .toOptional()
                .ifPresent(lease -> {
                    try (lease) {
                        ledger.note(Ledger.GRANTED, lease.token() + "/" + agent.name());
                    }
                });
    }

    private void work(Work work) {
        try (work) {
            write(work, "committed");
            if (work.commit("Begin").isOk()) {
                write(work, "draft");
                work.submit("Finish");
            }
        }
    }

    private void write(Work work, String kind) {
        String name = work.task().id() + "/" + work.token() + "." + kind;
        Path file = work.worktree().resolve(name);
        Disk.io(() -> Files.writeString(
                Files.createDirectories(requireNonNull(file.getParent())).resolve(file.getFileName()), name));
        ledger.note(Ledger.WROTE, name);
    }
}
