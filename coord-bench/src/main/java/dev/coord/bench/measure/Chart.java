package dev.coord.bench.measure;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Draws the figures of one unit as bars in SVG: a group for each workload, and a whisker for the spread. */
public final class Chart {
    private static final int LEFT = 150;
    private static final int LONGEST_BAR = 480;
    private static final int ROW = 22;

    private Chart() {}

    public static String of(List<Figure> figures, String unit) {
        Map<String, Set<Series>> groups = new LinkedHashMap<>();
        figures.stream()
                .filter(figure -> figure.unit().equals(unit))
                .forEach(figure -> groups.computeIfAbsent(figure.workload(), unused -> new LinkedHashSet<>())
                        .addAll(List.of(figure.measured(), figure.against())));
        double highest = groups.values().stream()
                .flatMap(Set::stream)
                .flatMap(series -> series.rounds().stream())
                .reduce(1.0, Math::max);
        StringBuilder shapes = new StringBuilder();
        int y = 0;
        for (Map.Entry<String, Set<Series>> group : groups.entrySet()) {
            y += ROW + 8;
            shapes.append(String.format(
                    Locale.ROOT, "<text x='10' y='%d' font-weight='bold'>%s (%s)</text>%n", y, group.getKey(), unit));
            for (Series series : group.getValue()) {
                y += ROW;
                shapes.append(bar(series, y, LONGEST_BAR / highest));
            }
        }
        return String.format(
                Locale.ROOT,
                "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='%d' font-family='sans-serif' font-size='13'>%n<rect width='100%%' height='100%%' fill='white'/>%n%s</svg>%n",
                y + ROW,
                shapes);
    }

    private static String bar(Series series, int y, double scale) {
        double from = LEFT + Collections.min(series.rounds()) * scale;
        double to = LEFT + Collections.max(series.rounds()) * scale;
        return String.format(Locale.ROOT, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y, series.name())
                + String.format(
                        Locale.ROOT,
                        "<rect x='%d' y='%d' width='%.1f' height='16' fill='%s'/>",
                        LEFT,
                        y - 13,
                        series.median() * scale,
                        series.name().startsWith("coord") ? "#3b7dd8" : "#b5bbc4")
                + String.format(Locale.ROOT, "<path d='M%.1f %dH%.1f' stroke='black'/>", from, y - 5, to)
                + String.format(
                        Locale.ROOT, "<text x='%.1f' y='%d'>%s</text>%n", to + 6, y, Series.number(series.median()));
    }
}
