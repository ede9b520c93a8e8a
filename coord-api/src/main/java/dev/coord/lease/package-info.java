/** Leases and mutexes: one holder at a time, for a limited time, with a fencing token. */
@NullMarked
package dev.coord.lease;

import org.jspecify.annotations.NullMarked;
