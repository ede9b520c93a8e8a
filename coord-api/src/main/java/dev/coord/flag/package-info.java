/** Named values that a fleet shares, changed by compare-and-swap. */
@NullMarked
package dev.coord.flag;

import org.jspecify.annotations.NullMarked;
