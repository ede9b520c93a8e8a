package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.cli.program.ThisProgram;
import dev.coord.event.EventQuery;
import dev.coord.git.process.Finished;
import dev.coord.git.process.Launch;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.queue.Merger;
import dev.coord.queue.Verdict;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log of a fleet that a program embeds, at its most talkative. */
class EmbeddedLogTest {
    private static final Duration WAIT = Duration.ofMinutes(3);
    private static List<String> log;

    /** Lands one task, has another rejected, pauses the queue, loses a lease, and closes with its threads running. */
    public static void main(String[] arguments) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "trace");
        System.setProperty("org.slf4j.simpleLogger.log.dev.coord.activity", "trace");
        System.setProperty("org.slf4j.simpleLogger.showThreadName", "false");
        System.setProperty("org.slf4j.simpleLogger.showLogName", "false");
        try (GitCoord coord = GitCoord.open(Path.of(""))) {
            GitAgent agent = coord.agent("builder");
            agent.events().subscribe(EventQuery.all(), event -> {});
            agent.watchdog().start();
            Merger merger = coord.queue()
                    .startMerger(candidate -> Files.exists(candidate.directory().resolve("bad"))
                            ? Verdict.failed("It is\nbad.")
                            : Verdict.passed());
            for (String task : List.of("good", "bad")) {
                agent.tasks().add(TaskSpec.of(task));
                try (Work work = agent.start(task).orElseThrow()) {
                    ScratchRepository.at(work.worktree()).write(task, task);
                    work.commitAndSubmit(task).await(WAIT);
                }
            }
            agent.queue().pause("lunch");
            merger.awaitIdle(WAIT);
            agent.events().append("Deployed", Map.of("password", "hunter2"));
            Lease lease =
                    agent.leases().acquire(Resource.named("printer"), WAIT).orElseThrow();
            agent.leases().release(Resource.named("printer"), lease.token()).orElseThrow();
            lease.renew();
        }
    }

    @BeforeAll
    static void runTheFleet(@TempDir Path dir) {
        ScratchRepository.create(dir);
        Finished fleet =
                Launch.of(dir, ThisProgram.command(EmbeddedLogTest.class)).run();
        assertThat(fleet.exit().succeeded()).as(fleet.errors()).isTrue();
        log = fleet.errors().lines().toList();
    }

    @Test
    void eachThingThatHappensToATaskIsOneLineWithItsAgent() {
        assertThat(story("task=good"))
                .containsExactlyInAnyOrder(
                        "INFO Task added: agent=builder",
                        "INFO Task started: agent=builder",
                        "INFO Entry submitted: agent=builder",
                        "INFO Entry landed: agent=merger",
                        "INFO Task done: agent=merger");
        assertThat(story("task=bad"))
                .containsExactlyInAnyOrder(
                        "INFO Task added: agent=builder",
                        "INFO Task started: agent=builder",
                        "INFO Entry submitted: agent=builder",
                        "INFO Entry rejected: agent=merger",
                        "INFO Task released: agent=builder");
    }

    @Test
    void onlyWhatNeedsALookIsAWarning() {
        assertThat(log)
                .filteredOn(line -> line.matches("(WARN|ERROR) .*"))
                .satisfiesExactly(
                        paused -> assertThat(paused)
                                .startsWith("WARN Queue paused: agent=builder")
                                .contains("reason=lunch"),
                        lost -> assertThat(lost)
                                .startsWith("WARN Grant lost: agent=builder")
                                .contains("printer"));
    }

    @Test
    void itHasNoStackTraceNoBrokenLineAndNoDataOfTheUsers() {
        assertThat(log)
                .allMatch(line -> line.matches("(TRACE|DEBUG|INFO|WARN) .*"))
                .noneMatch(line -> line.contains("hunter2"));
    }

    private static List<String> story(String task) {
        return log.stream()
                .filter(line -> line.startsWith("INFO") && line.contains(task))
                .map(line -> line.substring(0, line.indexOf(" " + task)))
                .toList();
    }
}
