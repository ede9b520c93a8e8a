/** Files and locks that other processes share. */
@NullMarked
package dev.coord.git.disk;

import org.jspecify.annotations.NullMarked;
