/** A harness's one dependency: {@link dev.coord.runtime.GitCoord} opens coord on a Git repository. */
@NullMarked
package dev.coord.runtime;

import org.jspecify.annotations.NullMarked;
