package dev.coord.bench.measure;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One comparison: a row of the table. */
public record Figure(
        String workload,
        String unit,
        Series measured,
        Series against,
        @Nullable Target target) {

    public static Figure of(String workload, String unit, List<Series> pair, @Nullable Target target) {
        return new Figure(workload, unit, pair.get(0), pair.get(1), target);
    }

    public Series ratio() {
        return measured.over(against);
    }

    /** Returns the figures as a Markdown table. */
    public static String table(List<Figure> figures) {
        return figures.stream()
                .map(Figure::row)
                .collect(Collectors.joining(
                        "\n",
                        "| workload | unit | measured | against | ratio (lowest to highest) | target |\n|---|---|---|---|---|---|\n",
                        ""));
    }

    private String row() {
        return String.join(
                " | ",
                "| " + workload,
                unit,
                side(measured),
                side(against),
                ratio().withSpread(),
                (target == null ? "none" : target + (target.isMetBy(ratio().median()) ? ", met" : ", **missed**"))
                        + " |");
    }

    private static String side(Series series) {
        return series.name() + " " + Series.number(series.median());
    }
}
