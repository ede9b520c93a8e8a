/**
 * A deterministic simulator for code that uses coord. Start at {@link dev.coord.testkit.sim.Simulation}.
 *
 * <p>Each actor, and each thread that the real core starts for it, is a real thread, and only one runs at a time. At
 * every store call, wake-up and explicit step the running thread reaches a <i>point</i>, where the schedule may make a
 * <i>move</i>: a switch to another thread, or a fault. With no move it runs on. A schedule is therefore a short list of
 * departures from a calm run, and it shrinks by leaving them out.
 */
@NullMarked
package dev.coord.testkit.sim;

import org.jspecify.annotations.NullMarked;
