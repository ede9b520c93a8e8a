/**
 * Backs a store up, moves it and checks it.
 *
 * <p>An export is JSON Lines: a header, the records, the events, and a last line with the CRC-32 of those before it.
 */
@NullMarked
package dev.coord.core.transfer;

import org.jspecify.annotations.NullMarked;
