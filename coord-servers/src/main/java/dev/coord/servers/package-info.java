/** Real database servers that last as long as one test or benchmark. */
@NullMarked
package dev.coord.servers;

import org.jspecify.annotations.NullMarked;
