/** Rounds, medians and targets, and their table and chart. */
@NullMarked
package dev.coord.bench.measure;

import org.jspecify.annotations.NullMarked;
