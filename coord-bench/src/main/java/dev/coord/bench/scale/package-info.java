/** What size costs: live claims and tasks, past events, the files of a repository, and the classes of a command. */
@NullMarked
package dev.coord.bench.scale;

import org.jspecify.annotations.NullMarked;
