/** What a change must not bring to the target whatever its checks say: conflict markers, and broken submodule pointers. */
@NullMarked
package dev.coord.git.content;

import org.jspecify.annotations.NullMarked;
