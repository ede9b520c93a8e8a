package dev.coord.testkit.sim;

/** Unwinds a thread once its run is over and judged. Code under simulation must let it through. */
final class Halt extends Error {
    Halt() {
        super("The simulation is over", null, false, false);
    }
}
