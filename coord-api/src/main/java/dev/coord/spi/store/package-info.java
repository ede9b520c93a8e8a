/** The store SPI: a versioned key-value map with a log. {@link dev.coord.spi.store.Store} states its rules. */
@NullMarked
package dev.coord.spi.store;

import org.jspecify.annotations.NullMarked;
