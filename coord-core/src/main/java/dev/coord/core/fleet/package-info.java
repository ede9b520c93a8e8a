/** Pools of workers, a merger and the watchdog, started and stopped as one. It stores nothing of its own. */
@NullMarked
package dev.coord.core.fleet;

import org.jspecify.annotations.NullMarked;
