/** What an overview must know of workflows' runs, so that it needs none of the code that runs them. */
@NullMarked
package dev.coord.runtime.workflow;

import org.jspecify.annotations.NullMarked;
