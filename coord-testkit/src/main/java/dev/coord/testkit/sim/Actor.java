package dev.coord.testkit.sim;

import dev.coord.Agent;
import dev.coord.Coordinator;
import java.time.Duration;
import java.util.function.Supplier;

/** What an actor's code is given: its agent, and the ways to wait and to yield under simulation. */
public final class Actor {
    /**
     * The code of an actor. It is ordinary blocking code, which waits only through coord, its actor or the platform.
     *
     * <p>You may implement this interface: a later release adds only default methods.
     */
    @FunctionalInterface
    public interface Body {
        /**
         * Acts. Whatever it throws fails the run, except that once a fault has been injected it may give up by letting
         * an unavailable store or an unknown outcome through.
         */
        void act(Actor me) throws Exception;
    }

    private final String name;
    private final World world;
    private final Supplier<Coordinator> coordinator;
    private final int restarts;

    Actor(String name, World world, Supplier<Coordinator> coordinator, int restarts) {
        this.name = name;
        this.world = world;
        this.coordinator = coordinator;
        this.restarts = restarts;
    }

    /** Returns the actor's name. */
    public String name() {
        return name;
    }

    /** Returns the agent of this name, on the real core. */
    public Agent agent() {
        return coordinator().agent(name);
    }

    /** Returns the coordinator that the actors of this process share. */
    public Coordinator coordinator() {
        return coordinator.get();
    }

    /** Returns how often this actor's process has been started again after a crash. */
    public int restarts() {
        return restarts;
    }

    /** Does what {@link World#step} does. */
    public void step(String what) {
        world.step(what);
    }

    /** Does what {@link World#sleep} does. */
    public void sleep(Duration time) throws InterruptedException {
        world.sleep(time);
    }
}
