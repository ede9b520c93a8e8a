/**
 * A store in a relational database. One row for each namespace holds its counters, and every change locks that row first,
 * which orders the commits and numbers the events; with a sequence, a reader could skip a commit that finishes late.
 */
@NullMarked
package dev.coord.store.jdbc;

import org.jspecify.annotations.NullMarked;
