/** The port through which the worker loop has a task worked on, and the brief that it hands over. */
@NullMarked
package dev.coord.runtime.attempt;

import org.jspecify.annotations.NullMarked;
