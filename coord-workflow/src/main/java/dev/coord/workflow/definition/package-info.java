/**
 * A workflow file: what it declares, how it is read, and the checks that it must pass. Nothing here touches a store.
 * The promise of those checks is that every field which a step or an edge reads exists, with its declared type, on every
 * path that leads there, and that every path ends.
 */
@NullMarked
package dev.coord.workflow.definition;

import org.jspecify.annotations.NullMarked;
