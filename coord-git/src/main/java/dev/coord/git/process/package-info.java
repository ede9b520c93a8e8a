/** Child processes that run without a shell, end on time, and leave nothing running behind them. */
@NullMarked
package dev.coord.git.process;

import org.jspecify.annotations.NullMarked;
