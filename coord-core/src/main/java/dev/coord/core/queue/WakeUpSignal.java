package dev.coord.core.queue;

import dev.coord.core.engine.Signal;
import dev.coord.spi.Platform;
import java.time.Duration;

/** Wakes one thread, again and again. A wake-up that comes while the thread is busy ends its next wait. */
final class WakeUpSignal {
    private final Platform platform;
    private volatile Signal signal;

    WakeUpSignal(Platform platform) {
        this.platform = platform;
        signal = new Signal(platform);
    }

    /** Call it after the change that the thread should see. */
    void wake() {
        signal.raise();
    }

    /** Call it before looking for changes. */
    void reset() {
        signal = new Signal(platform);
    }

    void await(Duration timeout) {
        signal.awaitUninterruptibly(timeout);
    }
}
