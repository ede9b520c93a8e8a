/** Stand-ins for tests: a store and a merge queue in memory, a clock that the test moves, and a store that fails on demand. */
@NullMarked
package dev.coord.testkit;

import org.jspecify.annotations.NullMarked;
