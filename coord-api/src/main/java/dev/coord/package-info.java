/** Where every use of coord begins, and what all mechanisms share: outcomes, errors, tokens and limits. */
@NullMarked
package dev.coord;

import org.jspecify.annotations.NullMarked;
