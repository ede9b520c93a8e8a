package dev.coord.spi.text;

import dev.coord.Limits;
import java.util.List;
import java.util.stream.Collectors;

/** Paths as a message names them. */
public final class PathSample {
    private PathSample() {}

    /** Returns the first few of some paths, for a message. */
    public static String of(List<String> paths) {
        String first = paths.stream().limit(5).map(Limits::quote).collect(Collectors.joining(", "));
        return paths.size() > 5 ? first + " and " + (paths.size() - 5) + " more" : first;
    }
}
