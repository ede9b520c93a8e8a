/** Claims: an agent says which paths it will change, and learns who else will. */
@NullMarked
package dev.coord.claim;

import org.jspecify.annotations.NullMarked;
