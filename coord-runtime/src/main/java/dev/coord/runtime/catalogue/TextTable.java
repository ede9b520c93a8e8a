package dev.coord.runtime.catalogue;

import dev.coord.Durations;
import dev.coord.core.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aligned text for people. */
public final class TextTable {
    private static final int WIDEST_PADDED = 60;

    private final List<List<String>> rows = new ArrayList<>();

    /** Returns the items as a table under the headings, or {@code ifEmpty}. */
    public static <T> String of(List<T> items, String ifEmpty, String headings, Function<T, List<?>> cells) {
        TextTable table = new TextTable().row((Object[]) headings.split(" ", -1));
        items.forEach(item -> table.row(cells.apply(item).toArray()));
        return items.isEmpty() ? ifEmpty : table.toString();
    }

    /** Returns the cells of a row, which may be null. */
    public static List<?> cells(@Nullable Object... cells) {
        return Arrays.asList(cells);
    }

    /** Returns a record's fields, one to a line, without those that are empty. */
    public static String fields(Object record) {
        TextTable table = new TextTable();
        Json.plain(record).forEach((name, value) -> {
            List<?> parts = value instanceof List<?> list && list.stream().anyMatch(Map.class::isInstance)
                    ? list
                    : cell(value).lines().toList();
            for (int i = 0; i < parts.size(); i++) {
                table.row(i == 0 ? name : "", parts.get(i));
            }
        });
        return table.toString();
    }

    /** Adds a row. Line breaks in a cell become spaces. */
    public TextTable row(@Nullable Object... cells) {
        rows.add(Stream.of(cells)
                .map(value -> cell(value).replaceAll("\\s*\\R\\s*", " "))
                .toList());
        return this;
    }

    @Override
    public String toString() {
        Map<Integer, Integer> widths = new HashMap<>();
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(i -> widths.merge(i, Math.min(row.get(i).length(), WIDEST_PADDED), Math::max)));
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i)
                                + " "
                                        .repeat(Math.max(
                                                0,
                                                widths.getOrDefault(i, 0)
                                                        - row.get(i).length())))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    private static String cell(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().map(TextTable::cell).collect(Collectors.joining(", "));
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(field -> field.getKey() + "=" + cell(field.getValue()))
                    .collect(Collectors.joining(" "));
        } else if (value instanceof Instant time) {
            return Json.time(time);
        } else if (value instanceof Duration duration) {
            return Durations.roughly(duration);
        } else if (value instanceof Enum<?> constant) {
            return Json.word(constant);
        }
        return value == null ? "" : value.toString();
    }
}
