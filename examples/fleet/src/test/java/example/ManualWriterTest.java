package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.Coordinator;
import dev.coord.core.Coord;
import dev.coord.fleet.Fleet;
import dev.coord.task.Ending;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.testkit.InMemoryProject;
import dev.coord.testkit.InMemoryStore;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Neither test needs Git. */
class ManualWriterTest {
    private final InMemoryProject project = InMemoryProject.create();
    private final Coordinator coord = Coord.open(new InMemoryStore());
    private final Agent agent = coord.agent("tester");

    @AfterEach
    void close() {
        coord.close();
    }

    @Test
    void asksForTheLicenceOnce() {
        assertThat(project.attempt(agent, "licence", new ManualWriter()).summary())
                .isEqualTo("Which licence?");

        agent.tasks().answer(new TaskId("licence"), "MIT").orElseThrow();

        assertThat(project.attempt(agent, "licence", new ManualWriter()).ending())
                .isEqualTo(Ending.Kind.DONE);
    }

    @Test
    void landsEachPageAndThenTheIndex() {
        agent.tasks().add(TaskSpec.of("manual").withData(new ManualWriter.Outline(List.of("install", "usage"))));

        try (Fleet fleet =
                project.fleet(coord).pool("writer", 2, new ManualWriter()).start()) {
            assertThat(fleet.awaitIdle(Duration.ofMinutes(1)).attempts()).isEqualTo(4);
        }

        assertThat(project.files()).containsOnlyKeys("install.md", "usage.md", "index.md");
        assertThat(project.files().get("index.md").lines()).containsExactly("install.md", "usage.md");
    }
}
