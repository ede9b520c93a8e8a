/** The JSON form of coord's values, the same in the store and at every door. */
@NullMarked
package dev.coord.core.json;

import org.jspecify.annotations.NullMarked;
