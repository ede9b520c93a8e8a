/** The HTTP door: heartbeats, flags, status, events, metrics and the dashboard. It parses, calls the catalogue and prints. */
@NullMarked
package dev.coord.cli.serve;

import org.jspecify.annotations.NullMarked;
