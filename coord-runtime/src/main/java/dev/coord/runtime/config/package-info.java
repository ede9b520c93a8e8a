/** The files that users write: {@code coord.yaml} and task files. */
@NullMarked
package dev.coord.runtime.config;

import org.jspecify.annotations.NullMarked;
