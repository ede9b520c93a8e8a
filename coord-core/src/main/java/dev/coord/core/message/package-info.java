/**
 * Messages, kept until they are acknowledged.
 *
 * <p>Keys: {@code message/<recipient>/<id>}, where ids sort by age; {@code guard/inbox/<recipient>}, which wakes a
 * waiting reader.
 */
@NullMarked
package dev.coord.core.message;

import org.jspecify.annotations.NullMarked;
