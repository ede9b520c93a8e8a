package dev.coord.queue;

import java.util.List;

/**
 * The conflicts that a bounded forecast found.
 *
 * @param pairsLeftOut how many pairs of branches touch the same paths and were not merged; each may hide a conflict
 */
public record ConflictForecast(List<ForecastConflict> conflicts, int pairsLeftOut) {
    public ConflictForecast {
        conflicts = List.copyOf(conflicts);
    }
}
