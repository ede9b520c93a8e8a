/** The {@code workflow} commands and tools. Listing them loads nothing that reads or runs a workflow. */
@NullMarked
package dev.coord.workflow.operations;

import org.jspecify.annotations.NullMarked;
