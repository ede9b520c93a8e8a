/** The merge queue: what lands on the target is what was checked. */
@NullMarked
package dev.coord.queue;

import org.jspecify.annotations.NullMarked;
