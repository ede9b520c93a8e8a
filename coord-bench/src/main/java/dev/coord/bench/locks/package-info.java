/** Locks beside ShedLock, Spring Integration and Curator, all through their public APIs and all durable. */
@NullMarked
package dev.coord.bench.locks;

import org.jspecify.annotations.NullMarked;
