/** {@code coord demo}: scripted agents, as processes of their own, on a scratch repository. */
@NullMarked
package dev.coord.cli.demo;

import org.jspecify.annotations.NullMarked;
