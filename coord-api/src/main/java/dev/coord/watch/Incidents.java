package dev.coord.watch;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import java.util.List;
import java.util.Optional;

/**
 * What the watchdog has found and done. Reading it needs no running watchdog.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Incidents {
    /** Returns the incidents that are not closed, oldest first. */
    List<Incident> open();

    /** Returns the {@linkplain #open() open} incidents, and then the last hundred closed ones, newest first. */
    List<Incident> list();

    /**
     * Acknowledges an incident, with all the streams that are in it or join it. Doing so again changes nothing. Refused
     * with {@code too-late} if it is closed.
     *
     * @throws NotAppliedException if there is no such incident
     */
    Outcome<Incident> acknowledge(IncidentId incident);

    /** Returns the alerts that some receiver has not taken yet, oldest first. */
    List<Alert> undelivered();

    /** Returns the last sweep, if a watchdog has ever run. */
    Optional<LastSweep> lastSweep();
}
