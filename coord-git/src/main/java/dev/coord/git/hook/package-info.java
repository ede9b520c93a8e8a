/** Git hooks that let only the merger move a target. {@link dev.coord.git.hook.Hooks} is the way in. */
@NullMarked
package dev.coord.git.hook;

import org.jspecify.annotations.NullMarked;
