/**
 * Archiving and trimming the log, by whole days in UTC.
 *
 * <p>Keys: {@code audit-next/<archive>}, the first day that an archive lacks; {@code audit-kept}, how far the log was
 * trimmed.
 */
@NullMarked
package dev.coord.core.audit;

import org.jspecify.annotations.NullMarked;
