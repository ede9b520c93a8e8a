package dev.coord.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StoreFormatTest {
    @Test
    void theUsualFormatRecordIsWhatTheEncoderWrites() {
        for (int version = StoreFormat.FIRST; version <= StoreFormat.CURRENT; version++) {
            assertThat(StoreFormat.usual(version))
                    .isEqualTo(StoreFormat.ROW.encode(new StoreFormat(version, false, null)));
        }
    }
}
