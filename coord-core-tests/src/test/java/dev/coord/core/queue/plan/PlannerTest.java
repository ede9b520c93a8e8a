package dev.coord.core.queue.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.queue.EntryId;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    @Property(tries = 150, seed = "1")
    void exactlyTheGoodEntriesLandAndInTheirOrder(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 6) int slots,
            @ForAll @IntRange(min = 1, max = 20) int maxBatch,
            @ForAll @IntRange(max = 100) int percentBad) {
        QueueModel model = new QueueModel(40, percentBad / 100.0, seed).run(slots, maxBatch);

        assertThat(model.landed).isEqualTo(model.good());
        assertThat(model.rejected).isEqualTo(model.bad);
    }

    @Property(tries = 60, seed = "2")
    void onARedTargetNobodyIsBlamedUntilAFixHasLanded(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int slots, @ForAll boolean fixable) {
        QueueModel model = new QueueModel(20, 0.2, seed);
        EntryId fix = model.good().get(model.random.nextInt(model.good().size()));
        model.passes = model.passes.and(content -> fixable && content.contains(fix));

        model.run(slots, 64);

        assertThat(model.landed).containsExactlyInAnyOrderElementsOf(fixable ? model.good() : List.of());
        assertThat(model.rejected).isEqualTo(fixable ? model.bad : Set.of());
    }

    @Property(tries = 100, seed = "3")
    void anOutageOfAnyLengthBlamesNobody(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 4) int slots,
            @ForAll @IntRange(max = 12) int from,
            @ForAll @IntRange(min = 1, max = 20) int length) {
        QueueModel model = new QueueModel(60, 0, seed);
        model.passes = content -> model.time < from || model.time > from + length;

        assertThat(model.run(slots, 4).rejected).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aCheckThatFailsOneRunInFiveHardlyEverBlamesTheInnocent(int slots) {
        int innocents = 0;
        for (int seed = 0; seed < 50; seed++) {
            QueueModel model = new QueueModel(100, 0.05, seed);
            model.passes = model.passes.and(content -> model.random.nextInt(5) > 0);
            model.run(slots, 64);
            assertThat(model.landed).doesNotContainAnyElementsOf(model.bad);
            innocents += (int) model.rejected.stream()
                    .filter(entry -> !model.bad.contains(entry))
                    .count();
        }
        assertThat(innocents).as("of 4,750 good entries").isLessThan(5);
    }

    @ParameterizedTest
    @CsvSource({"0.02, 1, 4", "0.02, 4, 8", "0.1, 1, 1.6", "0.1, 4, 3.5", "0.3, 1, 0.95"})
    void batchesNeedFewerRoundsOfChecksThanSingleEntries(double badShare, int slots, double speedUp) {
        double alone = 0;
        double batched = 0;
        for (int seed = 0; seed < 5; seed++) {
            alone += new QueueModel(200, badShare, seed).run(1, 1).time;
            batched += new QueueModel(200, badShare, seed).run(slots, 64).time;
        }
        assertThat(alone / batched).isGreaterThan(speedUp);
    }
}
