/**
 * Workflows: routing, gates, retries and one-time effects in a reviewed file. {@link dev.coord.workflow.Workflow} loads
 * one, and {@link dev.coord.workflow.Workflows} runs it.
 */
@NullMarked
package dev.coord.workflow;

import org.jspecify.annotations.NullMarked;
