package dev.coord;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "500ms,PT0.5S",
        "90s,PT90S",
        "30m,PT30M",
        "1h30m,PT90M",
        "7d,P7D",
        "1m5ms,PT60.005S",
        "PT2H,PT2H",
        "0s,PT0S"
    })
    void readsWhatPeopleWrite(String text, Duration duration) {
        assertThat(Durations.parse(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "30",
                "-5m",
                "PT-5M",
                "1.5h",
                "m",
                "5m1h",
                "5 m",
                "4000d",
                "99999999999999999999s",
                "P999999999999999D"
            })
    void refusesTheRest(String text) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(NotAppliedException.class)
                .hasMessageContaining(Limits.quote(text));
    }

    @Property(seed = "1")
    void readsBackWhatItWrites(@ForAll @LongRange(min = 0, max = 315_360_000_000L) long millis) {
        assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis))).toMillis())
                .isEqualTo(millis);
    }

    @Property(seed = "2", tries = 5000)
    void anyTextGivesADurationInRangeOrAClearError(@ForAll("nearly") String text) {
        try {
            assertThat(Durations.parse(text)).isBetween(Duration.ZERO, Limits.LONGEST);
        } catch (NotAppliedException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.INVALID);
        }
    }

    @Provide
    Arbitrary<String> nearly() {
        return Arbitraries.of(
                        "0", "7", "99999999", "d", "h", "m", "s", "ms", "P", "PT", "S", "H", "-", ".", "\n", "\u0663")
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join("", parts));
    }
}
