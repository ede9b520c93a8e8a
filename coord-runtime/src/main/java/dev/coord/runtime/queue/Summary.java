package dev.coord.runtime.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts a check's output down to what its author needs first: the earliest complaints, and the last words. */
final class Summary {
    private static final int COMPLAINTS = 10;
    private static final int LAST_LINES = 8;
    private static final int LINE_CODE_POINTS = 200;
    private static final Pattern COMPLAINT = Pattern.compile(
            "(?i:\\b(?:error|fail|failed|failure|fatal|panic|panicked|not ok)\\b)|(?:Error|Exception)\\b");
    private static final Pattern TERMINAL_CONTROL = Pattern.compile("\\e\\[[0-?]*+[ -/]*+[@-~]|[\\p{Cc}&&[^\\t]]");

    private Summary() {}

    static String of(String headline, String output) {
        List<String> lines = output.lines()
                .map(line -> TERMINAL_CONTROL.matcher(line).replaceAll("").stripTrailing())
                .filter(line -> !line.isEmpty())
                .toList();
        int last = Math.max(0, lines.size() - LAST_LINES);
        List<String> summary = new ArrayList<>(List.of(headline));
        lines.subList(0, last).stream()
                .filter(COMPLAINT.asPredicate())
                .distinct()
                .limit(COMPLAINTS)
                .forEach(summary::add);
        if (last > 0) {
            summary.add("...");
        }
        summary.addAll(lines.subList(last, lines.size()));
        return summary.stream().map(Summary::shortened).collect(Collectors.joining("\n"));
    }

    private static String shortened(String line) {
        return line.codePointCount(0, line.length()) <= LINE_CODE_POINTS
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LINE_CODE_POINTS)) + "...";
    }
}
