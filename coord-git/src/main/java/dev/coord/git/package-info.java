/** The {@code git} executable, and the repository that it works on. */
@NullMarked
package dev.coord.git;

import org.jspecify.annotations.NullMarked;
