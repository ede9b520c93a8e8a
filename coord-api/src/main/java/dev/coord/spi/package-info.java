/** The port through which coord reaches threads, elapsed time and chance. */
@NullMarked
package dev.coord.spi;

import org.jspecify.annotations.NullMarked;
