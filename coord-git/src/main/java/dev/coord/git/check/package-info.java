/** Runs the checks of the merge queue in slots, and keeps their logs. */
@NullMarked
package dev.coord.git.check;

import org.jspecify.annotations.NullMarked;
