/** The standard operations: for each mechanism, the inputs and results that the doors see, and the calls behind them. */
@NullMarked
package dev.coord.runtime.operations;

import org.jspecify.annotations.NullMarked;
