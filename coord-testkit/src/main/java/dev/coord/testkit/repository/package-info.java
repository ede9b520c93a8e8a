/** A repository and checks that live in memory, to run the real merge queue without Git, also under the simulator. */
@NullMarked
package dev.coord.testkit.repository;

import org.jspecify.annotations.NullMarked;
