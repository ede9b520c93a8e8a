package dev.coord.core.engine;

import dev.coord.Outcome;

/**
 * An outcome that the store has confirmed.
 *
 * @param repeated whether it is the stored first answer to the caller's id
 * @param watch what would have to change for the rule to decide otherwise
 */
record ConfirmedOutcome<T>(Outcome<T> outcome, boolean repeated, WakeCondition watch) {}
