/** The command line. It parses, calls an operation of the catalogue, and prints. */
@NullMarked
package dev.coord.cli;

import org.jspecify.annotations.NullMarked;
