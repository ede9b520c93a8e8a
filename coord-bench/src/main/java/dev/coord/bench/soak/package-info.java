/** Processes that work for a long time under kills, pauses and a full disk, and a judge of what they leave behind. */
@NullMarked
package dev.coord.bench.soak;

import org.jspecify.annotations.NullMarked;
