/** Views of a whole fleet: who is there, what it is doing, what is wrong, and what each mechanism has been worth. */
@NullMarked
package dev.coord.runtime.overview;

import org.jspecify.annotations.NullMarked;
