package dev.coord.core.engine;

import dev.coord.NotAppliedException;
import java.util.function.Supplier;

/** The last limit on input that has to be held in memory. */
public final class HeapLimit {
    private HeapLimit() {}

    /**
     * Reads input, and refuses it if the heap runs out. What the reading held is then garbage.
     *
     * @param what the input's name, for the message
     */
    public static <T> T read(Object what, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (OutOfMemoryError e) {
            throw NotAppliedException.invalid(
                    what + " does not fit in Java's heap of "
                            + (Runtime.getRuntime().maxMemory() >> 20) + " MiB.",
                    "Make it smaller, or give Java more, as with COORD_JAVA_OPTS=-Xmx2g.");
        }
    }
}
