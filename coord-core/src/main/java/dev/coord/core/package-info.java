/** Opens a {@link dev.coord.Coordinator} over any store. */
@NullMarked
package dev.coord.core;

import org.jspecify.annotations.NullMarked;
