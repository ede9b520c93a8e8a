/** The ports through which core reaches the world. */
@NullMarked
package dev.coord.spi;

import org.jspecify.annotations.NullMarked;
