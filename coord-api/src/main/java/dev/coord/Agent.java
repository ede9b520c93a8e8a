package dev.coord;

import dev.coord.claim.Claims;
import dev.coord.event.EventLog;
import dev.coord.flag.Flags;
import dev.coord.lease.Lease;
import dev.coord.lease.Leases;
import dev.coord.lease.Mutex;
import dev.coord.message.Messages;
import dev.coord.task.Branches;
import dev.coord.task.Tasks;
import dev.coord.watch.Audit;
import dev.coord.watch.Heartbeats;
import dev.coord.watch.Incidents;
import dev.coord.watch.Watchdog;
import dev.coord.watch.WatchdogSettings;
import java.time.Duration;

/**
 * The mechanisms, acting under one name. An agent and all that it hands out are cheap, and safe for many threads.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Agent {
    /** Returns the name under which this agent acts. */
    String name();

    /**
     * Returns this agent for one request with an id of the caller's choosing. For 24 hours a repeat of that request,
     * from any process, changes nothing and gets the first answer, even if that was a refusal. The same id with other
     * arguments is invalid. Handles that the request returns do not carry the id.
     */
    Agent withRequestId(String requestId);

    /** Returns the leases on named resources and branches. */
    Leases leases();

    /** Returns the mutex of this name. It needs no set-up. */
    Mutex mutex(String name);

    /** Returns the claims on paths. */
    Claims claims();

    /** Returns the event log. */
    EventLog events();

    /** Returns the tasks. */
    Tasks tasks();

    /** Returns the allocation of branch names. */
    Branches branches();

    /** Returns this agent's messages. */
    Messages messages();

    /** Returns the flags. */
    Flags flags();

    /** Returns the streams that report, and what is expected of them. */
    Heartbeats heartbeats();

    /** Returns what the watchdog has found. */
    Incidents incidents();

    /** Returns a watchdog, which does nothing until it is started or asked to sweep. */
    Watchdog watchdog(WatchdogSettings settings);

    /** Returns the archiving of the event log. */
    Audit audit();

    /** Has this agent count as present in the repository for as long as the lease is held. */
    Lease announce(Duration ttl);
}
