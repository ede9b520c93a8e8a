/** Path patterns: their canonical form, and whether two of them match a common path. */
@NullMarked
package dev.coord.core.pattern;

import org.jspecify.annotations.NullMarked;
