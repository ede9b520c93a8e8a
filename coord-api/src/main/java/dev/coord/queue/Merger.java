package dev.coord.queue;

import dev.coord.CoordException;
import dev.coord.Outcome;
import java.time.Duration;

/**
 * A running merger. It lands entries while it holds the target's merger lease, and stands by while another does.
 *
 * <p><b>Threads.</b> It works on threads of its own, and the handle is safe for many.
 *
 * <p><b>Blocking.</b> {@link #awaitIdle} and {@link #awaitStop} wait for it. Closing waits for a landing that has
 * begun, for up to two minutes.
 *
 * <p><b>Failure.</b> It outlasts a store or a remote that is away, and pauses the queue if that lasts. If one of its
 * threads dies, it logs the cause, shows it as the reason for a pause that the next merger ends, and frees the lease.
 * Both waits then throw that cause.
 *
 * <pre>{@code
 * try (Merger merger = coord.queue().startMerger(Check.command("./mvnw", "-q", "verify"))) {
 *     MergerReport report = merger.awaitIdle(Duration.ofHours(1)).orElseThrow();
 * }
 * }</pre>
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Merger extends AutoCloseable {
    /** Returns whether it holds the lease, as far as it knows. */
    boolean isActive();

    /** Returns what it has done so far. */
    MergerReport report();

    /**
     * Waits until no entry can advance: the queue is empty or paused, or each entry waits for something that no merger
     * can give it. Refused with {@code unknown} if the wait runs out. The merger goes on running.
     *
     * @throws CoordException if the merger has stopped on a fault that no retry can mend
     */
    Outcome<MergerReport> awaitIdle(Duration timeout);

    /**
     * Waits until the merger is closed, and returns what it has done.
     *
     * @throws CoordException if the merger has stopped on a fault, or this thread is interrupted
     */
    MergerReport awaitStop();

    /** Cancels its checks, finishes a landing that it has begun, and frees the lease. Closing twice is harmless. */
    @Override
    void close();
}
