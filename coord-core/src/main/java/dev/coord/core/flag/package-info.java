/**
 * Flags, each with a version that counts its sets.
 *
 * <p>Keys: {@code flag/<key>}.
 */
@NullMarked
package dev.coord.core.flag;

import org.jspecify.annotations.NullMarked;
