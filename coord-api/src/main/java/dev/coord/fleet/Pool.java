package dev.coord.fleet;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.work.StartRequest;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Workers that share a handler. Pools of one name on one store are one pool, whatever their processes: they share an
 * outage and its probes.
 *
 * @param name its workers are the agents {@code name-1}, {@code name-2} and so on
 * @param count how many attempts run at once in this process
 * @param request which tasks it takes, and the TTL of their leases
 * @param timeout how long an attempt may take; if null, {@code max_hold}
 * @param silence how long an attempt may neither {@linkplain Attempt#pulse() pulse} nor change a file; if null, any time
 */
public record Pool(
        String name,
        int count,
        TaskHandler handler,
        StartRequest request,
        @Nullable Duration timeout,
        @Nullable Duration silence) {
    /** The most workers of one pool in one process. */
    public static final int MOST_WORKERS = 1000;

    public Pool {
        Limits.name("pool's name", name);
        if (count < 1 || count > MOST_WORKERS) {
            throw NotAppliedException.invalid(
                    "The pool " + name + " has " + count + " workers.", "Give between 1 and " + MOST_WORKERS + ".");
        }
        Limits.name("pool's name with a worker's number", name + "-" + count);
        if (request.task() != null || request.checkout() != null || request.detaches()) {
            throw NotAppliedException.invalid(
                    "A pool takes the scheduler's tasks, in worktrees of their own, and keeps their leases alive.",
                    "Start from StartRequest.next(), and use neither here nor detached.");
        }
        if (Stream.of(timeout, silence).anyMatch(limit -> limit != null && Limits.timeoutNanos(limit) == 0)) {
            throw NotAppliedException.invalid(
                    "A time limit of the pool " + name + " is not positive.", "Give one such as 1h.");
        }
    }

    /** Returns a pool that takes any task with no needs, and whose leases outlive a crash by two minutes. */
    public static Pool of(String name, int count, TaskHandler handler) {
        return new Pool(name, count, handler, StartRequest.next().ttl(Duration.ofMinutes(2)), null, null);
    }

    /** Returns this pool with abilities. It takes a task whose needs are all among them. */
    public Pool can(String... abilities) {
        return withRequest(request.can(abilities));
    }

    /** Returns this pool for the tasks that have all these tags. */
    public Pool tagged(String... tags) {
        return withRequest(request.tagged(tags));
    }

    /** Returns this pool with another TTL for its leases. */
    public Pool withTtl(Duration ttl) {
        return withRequest(request.ttl(ttl));
    }

    /** Returns this pool with a time limit. An attempt past it is stopped, and has failed. */
    public Pool withTimeout(Duration longest) {
        return new Pool(name, count, handler, request, longest, silence);
    }

    /** Returns this pool with a limit on silence. An attempt past it is stopped, and has failed. */
    public Pool withSilence(Duration longest) {
        return new Pool(name, count, handler, request, timeout, longest);
    }

    private Pool withRequest(StartRequest changed) {
        return new Pool(name, count, handler, changed, timeout, silence);
    }
}
