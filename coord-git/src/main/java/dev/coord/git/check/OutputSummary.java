package dev.coord.git.check;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts a check's output down to what its author needs first: the earliest complaints, and the last words. */
final class OutputSummary {
    private static final int COMPLAINTS = 10;
    private static final int LAST_LINES = 8;
    private static final int LINE_CODE_POINTS = 200;
    private static final Pattern COMPLAINT = Pattern.compile(
            "(?i:\\b(?:error|fail|failed|failure|fatal|panic|panicked|not ok)\\b)|(?:Error|Exception)\\b");
    private static final Pattern TERMINAL_CONTROL = Pattern.compile("\\e\\[[0-?]*+[ -/]*+[@-~]|[\\p{Cc}&&[^\\t]]");

    private OutputSummary() {}

    /** Holds one line at a time, since a few megabytes of short lines would fill a small heap. */
    static String of(String headline, String output) {
        Set<String> complaints = new LinkedHashSet<>();
        Deque<String> last = new ArrayDeque<>();
        boolean leftOut = false;
        for (Iterator<String> lines = output.lines().iterator(); lines.hasNext(); ) {
            String line = TERMINAL_CONTROL.matcher(lines.next()).replaceAll("").stripTrailing();
            if (!line.isEmpty()) {
                last.add(line);
            }
            if (last.size() > LAST_LINES) {
                String earlier = last.remove();
                leftOut = true;
                if (complaints.size() < COMPLAINTS && COMPLAINT.matcher(earlier).find()) {
                    complaints.add(earlier);
                }
            }
        }
        List<String> summary = new ArrayList<>(List.of(headline));
        summary.addAll(complaints);
        if (leftOut) {
            summary.add("...");
        }
        summary.addAll(last);
        return summary.stream().map(OutputSummary::shortened).collect(Collectors.joining("\n"));
    }

    private static String shortened(String line) {
        return line.codePointCount(0, line.length()) <= LINE_CODE_POINTS
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LINE_CODE_POINTS)) + "...";
    }
}
