/** Tasks and their dependencies. */
@NullMarked
package dev.coord.task;

import org.jspecify.annotations.NullMarked;
