/** How much batching and speculation speed the merge queue up. */
@NullMarked
package dev.coord.bench.queue;

import org.jspecify.annotations.NullMarked;
