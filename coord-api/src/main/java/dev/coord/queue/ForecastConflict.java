package dev.coord.queue;

import java.util.List;

/**
 * Two branches whose commits do not merge, as they stand.
 *
 * @param with another live branch, or the target
 */
public record ForecastConflict(String branch, String with, List<String> files) {
    public ForecastConflict {
        files = List.copyOf(files);
    }
}
