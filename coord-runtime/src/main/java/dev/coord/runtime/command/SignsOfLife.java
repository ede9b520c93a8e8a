package dev.coord.runtime.command;

import dev.coord.NotAppliedException;
import java.util.List;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The signs of life of one launch. Silence is counted in looks, not read off a clock, so a machine's sleep is one look. */
final class SignsOfLife {
    static final int LOOKS_IN_A_SILENCE = 10;

    private static final Logger LOG = LoggerFactory.getLogger(SignsOfLife.class);

    private final List<LongSupplier> signs;
    private final long[] seen;
    private int quietLooks;

    /** @param signs each changes its value when it has seen life */
    SignsOfLife(LongSupplier... signs) {
        this.signs = List.of(signs);
        seen = new long[signs.length];
        hasChanged();
    }

    /** Looks once more, and returns whether that completes a silence. The next one starts then. */
    boolean isHung() {
        quietLooks = hasChanged() ? 0 : quietLooks + 1;
        return quietLooks > 0 && quietLooks % LOOKS_IN_A_SILENCE == 0;
    }

    private boolean hasChanged() {
        boolean changed = false;
        for (int i = 0; i < seen.length; i++) {
            try {
                long now = signs.get(i).getAsLong();
                changed |= now != seen[i];
                seen[i] = now;
            } catch (NotAppliedException e) {
                LOG.debug("A sign of life cannot be read, and counts as none", e);
            }
        }
        return changed;
    }
}
