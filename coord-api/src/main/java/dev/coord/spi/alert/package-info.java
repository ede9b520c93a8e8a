/** The ports through which an alert reaches people. */
@NullMarked
package dev.coord.spi.alert;

import org.jspecify.annotations.NullMarked;
