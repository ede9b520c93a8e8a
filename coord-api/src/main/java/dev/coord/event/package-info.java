/** The event log: every change of state, in one order and without gaps. */
@NullMarked
package dev.coord.event;

import org.jspecify.annotations.NullMarked;
