/**
 * A store for agents that share nothing but a Git remote. The state is the tree of one private ref: {@code head}, with
 * the counters; {@code records/<n>}, the records by a hash of their keys; and {@code events/<n>}, runs of the log.
 */
@NullMarked
package dev.coord.store.git;

import org.jspecify.annotations.NullMarked;
