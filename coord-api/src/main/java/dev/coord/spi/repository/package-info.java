/** The ports through which the merge queue reaches a repository. */
@NullMarked
package dev.coord.spi.repository;

import org.jspecify.annotations.NullMarked;
