/** Puts the mechanisms together behind {@link dev.coord.Agent}. It holds no logic. */
@NullMarked
package dev.coord.core.agent;

import org.jspecify.annotations.NullMarked;
