/** Rules and forms for names that coord's own modules share. */
@NullMarked
package dev.coord.spi.text;

import org.jspecify.annotations.NullMarked;
