/** The watchdog's reach outside the store: webhooks, commands, the archive on disk, and their settings. */
@NullMarked
package dev.coord.runtime.watch;

import org.jspecify.annotations.NullMarked;
