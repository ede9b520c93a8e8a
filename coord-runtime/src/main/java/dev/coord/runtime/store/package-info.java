/** What a repository remembers of the stores that it is used with, in {@code coord-stores} in its Git directory. */
@NullMarked
package dev.coord.runtime.store;

import org.jspecify.annotations.NullMarked;
