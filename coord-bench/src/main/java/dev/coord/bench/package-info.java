/** Benchmarks. Every figure is a ratio of two things that were measured in turns, in one run. */
@NullMarked
package dev.coord.bench;

import org.jspecify.annotations.NullMarked;
