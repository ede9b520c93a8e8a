/** Ready-made checks, for a simulation or for a test with real threads. Each fails with an {@link AssertionError}. */
@NullMarked
package dev.coord.testkit.check;

import org.jspecify.annotations.NullMarked;
