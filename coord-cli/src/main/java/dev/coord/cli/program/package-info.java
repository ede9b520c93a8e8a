/** What the command line knows of its own installation. */
@NullMarked
package dev.coord.cli.program;

import org.jspecify.annotations.NullMarked;
