/** What lies behind the overview: the doctor's examinations, and the readings of the store and the log. */
@NullMarked
package dev.coord.runtime.inspection;

import org.jspecify.annotations.NullMarked;
