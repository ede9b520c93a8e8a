package dev.coord.core.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.core.simulated.FleetScenario.Bug;
import dev.coord.core.simulated.FleetScenario.Story;
import dev.coord.testkit.sim.Finding;
import dev.coord.testkit.sim.Schedule;
import dev.coord.testkit.sim.Simulation;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class FleetRacesTest {
    @ParameterizedTest
    @EnumSource(names = "SAME_FILE", mode = EnumSource.Mode.EXCLUDE)
    void workersBringEachStoryToItsEnd(Story story) {
        Races.explore(world -> new FleetScenario(world, story, false, Bug.NONE).setUp());
    }

    @ParameterizedTest
    @EnumSource
    void wholeFleetsLandAllThatTheirAgentsWrote(Story story) {
        Races.explore(30, world -> new FleetScenario(world, story, true, Bug.NONE).setUp());
    }

    @Test
    void aRunDependsOnlyOnItsSeed() {
        Simulation simulation = simulation(Story.SPLIT, true, Bug.NONE);
        for (long seed = 1; seed <= 5; seed++) {
            assertThat(simulation.run(Schedule.random(seed)).fingerprint())
                    .isEqualTo(simulation.run(Schedule.random(seed)).fingerprint());
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void theseChecksFindAPlantedBug(Bug bug) {
        Simulation simulation = simulation(Story.SPLIT, false, bug);
        assertThat(LongStream.rangeClosed(1, 500)
                        .mapToObj(seed -> simulation.run(Schedule.random(seed)))
                        .flatMap(run -> run.finding().stream())
                        .findFirst())
                .hasValueSatisfying(finding -> assertThat(finding.kind()).isEqualTo(Finding.Kind.VIOLATION));
    }

    private static Simulation simulation(Story story, boolean lands, Bug bug) {
        return Simulation.of(world -> new FleetScenario(world, story, lands, bug).setUp());
    }
}
