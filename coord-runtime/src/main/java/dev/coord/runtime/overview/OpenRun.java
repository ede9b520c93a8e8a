package dev.coord.runtime.overview;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A workflow's run that has not ended, at a glance.
 *
 * @param state {@code running} or {@code waiting}
 * @param runner who drives it now
 */
public record OpenRun(
        String run,
        String workflow,
        String state,
        String step,
        @Nullable String runner,
        Instant updatedAt) {}
