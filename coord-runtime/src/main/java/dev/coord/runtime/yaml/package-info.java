/** Reads the YAML that users write, keeping each value's place for error messages and each scalar as it was typed. */
@NullMarked
package dev.coord.runtime.yaml;

import org.jspecify.annotations.NullMarked;
