/** The sections of {@code coord.yaml}, where that file is found, and the adapters that it names. */
@NullMarked
package dev.coord.runtime.config;

import org.jspecify.annotations.NullMarked;
