/**
 * Every operation, defined once: its name, description, input and result. The command line, the MCP server and the HTTP
 * server parse, call and print; a harness can give the same operations to a model with a {@link
 * dev.coord.runtime.Toolbox}.
 */
@NullMarked
package dev.coord.runtime.catalogue;

import org.jspecify.annotations.NullMarked;
