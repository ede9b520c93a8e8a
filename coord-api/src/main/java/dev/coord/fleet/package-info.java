/** Pools of workers that hand tasks to your code, with a merger and the watchdog, started and stopped as one. */
@NullMarked
package dev.coord.fleet;

import org.jspecify.annotations.NullMarked;
