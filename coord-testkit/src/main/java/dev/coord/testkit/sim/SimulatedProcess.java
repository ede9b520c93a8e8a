package dev.coord.testkit.sim;

import dev.coord.CoordException;
import dev.coord.Coordinator;
import dev.coord.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Actors that share one coordinator, with its batches and its waiter, and that pause, crash and lose the store together.
 * The process ends with its last actor, and the threads that renew its leases end with it.
 */
public final class SimulatedProcess {
    private record Part(String name, Fiber.Role role, Actor.Body body) {}

    private final String name;
    private final World world;
    private final List<Part> parts = new ArrayList<>();
    private Life life;
    private @Nullable Coordinator coordinator;
    private boolean restartable;
    private int restarts;

    SimulatedProcess(String name, World world) {
        this.name = name;
        this.world = world;
        life = new Life(name, 0, world.seed, this::afterCrash);
    }

    /** Adds an actor, for which the run waits. */
    public SimulatedProcess actor(String actorName, Actor.Body body) {
        return add(new Part(actorName, Fiber.Role.ACTOR, body));
    }

    /** Adds an actor that may go on for ever, such as a merger. The run does not wait for it. */
    public SimulatedProcess service(String actorName, Actor.Body body) {
        return add(new Part(actorName, Fiber.Role.SERVICE, body));
    }

    /** Has the process start again after each crash, with a new coordinator and all its actors from their beginning. */
    public SimulatedProcess restartOnCrash() {
        restartable = true;
        return this;
    }

    private SimulatedProcess add(Part part) {
        parts.add(part);
        start(part);
        return this;
    }

    private void start(Part part) {
        Actor actor = new Actor(part.name(), world, this::coordinator, restarts);
        world.scheduler.spawn(life, part.name(), part.role(), () -> {
            try {
                part.body().act(actor);
            } catch (Exception e) {
                if (!world.scheduler.hasFaulted() || !isOutage(e)) {
                    world.scheduler.fail(Finding.thrownBy(part.name(), e));
                }
                world.note("gives up: " + e.getMessage());
            }
        });
    }

    private Coordinator coordinator() {
        if (coordinator == null) {
            coordinator = world.openCoordinator();
        }
        return coordinator;
    }

    private void afterCrash() {
        if (restartable) {
            life = new Life(name, life.points, world.seed, this::afterCrash);
            coordinator = null;
            restarts++;
            world.note("its process restarts");
            parts.forEach(this::start);
        }
    }

    private static boolean isOutage(Exception e) {
        return e instanceof CoordException fault
                && (fault.code() == ErrorCode.UNAVAILABLE || fault.code() == ErrorCode.UNKNOWN);
    }
}
