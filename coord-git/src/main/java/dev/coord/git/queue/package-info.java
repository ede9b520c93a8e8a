/**
 * The merge queue's ports on real Git.
 *
 * <p>Refs: {@code refs/coord/fence/TARGET} is the fence, and {@code refs/coord/entries/TARGET/COMMIT} pins a submitted
 * commit. Files: {@code coord/landing/} in the Git directory holds what a landing in progress needs undone.
 */
@NullMarked
package dev.coord.git.queue;

import org.jspecify.annotations.NullMarked;
