package dev.coord.runtime.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignsOfLifeTest {
    @Test
    void silenceIsCountedInLooksSoThatAMachinesSleepIsOnlyOne() {
        AtomicLong output = new AtomicLong();
        SignsOfLife signs = new SignsOfLife(output::get);
        assertThat(signs.isHung()).isFalse();
        output.incrementAndGet();

        assertThat(Stream.generate(signs::isHung).limit(20).toList().indexOf(true))
                .isEqualTo(SignsOfLife.LOOKS_IN_A_SILENCE);
    }
}
