/**
 * Leases: at most one live holder for a resource. Mutexes, tasks and the merger's role are built on these rules.
 *
 * <p>Keys: {@code lease/<kind>/<repository>/<name>}, which exists from a grant until its release or its recorded expiry;
 * {@code lease-end/<token>}, for a while after a lease on a branch.
 */
@NullMarked
package dev.coord.core.lease;

import org.jspecify.annotations.NullMarked;
