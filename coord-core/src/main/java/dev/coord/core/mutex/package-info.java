/**
 * Mutexes: a lease with a line in front of it. Each waiter has a ticket of its own, so joining conflicts with nobody,
 * and watches only the ticket ahead, so a release wakes one waiter.
 *
 * <p>Keys: {@code mutex-ticket/<name>/<id>}; {@code guard/mutex/<name>}, absent while nobody waits, which spares an
 * uncontended lock the scan.
 */
@NullMarked
package dev.coord.core.mutex;

import org.jspecify.annotations.NullMarked;
