/** Plain text as people type and read it: files, shell words, spelling and hints. It knows no mechanism. */
@NullMarked
package dev.coord.runtime.text;

import org.jspecify.annotations.NullMarked;
