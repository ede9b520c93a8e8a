package dev.coord.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class TimesTest {
    @Property(seed = "1")
    void agreesWithTheJdk(@ForAll @LongRange(min = -1_000_000_000_000L, max = 300_000_000_000_000L) long millis) {
        Instant time = Instant.ofEpochMilli(millis);

        assertThat(Times.format(time))
                .isEqualTo(new DateTimeFormatterBuilder()
                        .appendInstant(3)
                        .toFormatter(Locale.ROOT)
                        .format(time));
        assertThat(Times.parse(Times.format(time))).isEqualTo(time);
    }
}
