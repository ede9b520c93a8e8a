/** A GitHub on the loopback interface, for tests. */
@NullMarked
package dev.coord.servers.github;

import org.jspecify.annotations.NullMarked;
