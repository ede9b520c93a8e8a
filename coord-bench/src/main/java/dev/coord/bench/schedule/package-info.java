/** How many merge conflicts the scheduler spares a fleet. */
@NullMarked
package dev.coord.bench.schedule;

import org.jspecify.annotations.NullMarked;
