package dev.coord.testkit.repository;

import dev.coord.spi.Platform;
import java.util.function.BooleanSupplier;

/** What a repository in memory knows of the process that calls it. The simulator's platform is one. */
public interface Machine {
    /** Returns the simulator, or else a machine on which no process dies. */
    static Machine of(Platform platform) {
        return platform instanceof Machine simulated ? simulated : new Machine() {};
    }

    /** Marks a point at which another thread may run, or a fault may strike. */
    default void step(String what) {}

    /** Returns a test of whether the calling process is still alive. */
    default BooleanSupplier callerLives() {
        return () -> true;
    }
}
