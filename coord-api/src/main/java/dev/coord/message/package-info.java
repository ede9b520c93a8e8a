/** Durable messages between agents. */
@NullMarked
package dev.coord.message;

import org.jspecify.annotations.NullMarked;
