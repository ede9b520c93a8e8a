/** {@code coord mcp}: the catalogue's tools over the Model Context Protocol, on standard input and output. */
@NullMarked
package dev.coord.cli.mcp;

import org.jspecify.annotations.NullMarked;
