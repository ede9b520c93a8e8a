package dev.coord.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.Coordinator;
import dev.coord.Outcome;
import dev.coord.core.Coord;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store in memory on a manual clock, and a directory for workflows. */
abstract class Bench {
    /** So long that moving the clock to a timeout neither ends a request nor takes a run from its runner. */
    private static final Duration LONG = Duration.ofDays(1000);

    final ManualClock clock = new ManualClock();
    final InMemoryStore store = new InMemoryStore(clock);
    final Coordinator coord =
            Coord.builder(store).platform(clock.platform()).patience(LONG).open();
    final Agent agent = coord.agent("runner");

    @TempDir
    Path dir;

    Workflows runs;

    @BeforeEach
    void open() {

        runs = Workflows.of(agent, dir.resolve("outputs")).withTtl(LONG);
    }

    @AfterEach
    void close() {
        coord.close();
    }

    /** Saves and loads a workflow with these steps, and the step {@code done}. Other keys may follow the steps. */
    Workflow flow(String steps, String... rest) {
        return Workflow.load(write(
                "flow.yaml",
                "name: flow\nsteps:\n" + steps.indent(2) + "  done: {stop: succeeded}\n" + String.join("\n", rest)));
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(dir.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Run run(Workflow workflow) {
        return runs.run(workflow, Map.of()).orElseThrow();
    }

    CompletableFuture<Outcome<Run>> inBackground(Supplier<Outcome<Run>> driving) {
        return CompletableFuture.supplyAsync(driving, work -> new Thread(work).start());
    }

    /** Moves the clock in steps until the runner returns. */
    Run advancing(Duration step, CompletableFuture<Outcome<Run>> driven) {
        await(() -> {
            clock.advance(step);
            return driven.isDone();
        });
        return driven.join().orElseThrow();
    }

    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            LockSupport.parkNanos(2_000_000);
        }
    }
}
