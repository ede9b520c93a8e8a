/** The event log. It has no keys: every mechanism's events travel in that mechanism's own commits. */
@NullMarked
package dev.coord.core.event;

import org.jspecify.annotations.NullMarked;
