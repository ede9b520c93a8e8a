package dev.coord.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StoreFormatTest {
    @Test
    void theUsualFormatRecordIsWhatTheEncoderWrites() {
        assertThat(StoreFormat.USUAL)
                .isEqualTo(StoreFormat.ROW.encode(new StoreFormat(StoreFormat.CURRENT, false, null)));
    }
}
