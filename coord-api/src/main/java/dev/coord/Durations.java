package dev.coord;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 90s}, {@code 30m}, {@code 1h30m}, {@code 7d} or ISO-8601. */
public final class Durations {
    private static final List<String> SUFFIXES = List.of("d", "h", "m", "s", "ms");
    private static final List<Long> MILLIS = List.of(86_400_000L, 3_600_000L, 60_000L, 1000L, 1L);
    private static final Pattern SHORT_FORM = Pattern.compile(
            "(?=.)(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m(?!s))?(?:(\\d{1,12})s)?(?:(\\d{1,15})ms)?");

    private Durations() {}

    /**
     * Reads a duration between zero and {@link Limits#LONGEST}.
     *
     * @throws NotAppliedException for anything else, a bare number included
     */
    public static Duration parse(String text) {
        Matcher units = SHORT_FORM.matcher(text);
        Duration duration = units.matches() ? sum(units) : iso(text);
        if (duration.isNegative() || duration.compareTo(Limits.LONGEST) > 0) {
            throw NotAppliedException.invalid(
                    "The duration " + Limits.quote(text) + " is not between 0s and " + format(Limits.LONGEST) + ".",
                    "Give one such as 30m.");
        }
        return duration;
    }

    /** Writes a duration to the millisecond, in the form that {@link #parse} reads. */
    public static String format(Duration duration) {
        return format(duration, SUFFIXES.size());
    }

    /** Writes a duration in its two largest units, such as {@code 1h12m}. A negative one reads as zero. */
    public static String roughly(Duration duration) {
        return format(duration.toSeconds() > 0 ? duration.truncatedTo(ChronoUnit.SECONDS) : duration, 2);
    }

    private static String format(Duration duration, int units) {
        StringBuilder text = new StringBuilder();
        long rest = duration.toMillis();
        int unitsLeft = units;
        for (int i = 0; i < SUFFIXES.size() && unitsLeft > 0; i++) {
            long count = rest / MILLIS.get(i);
            rest %= MILLIS.get(i);
            if (count > 0) {
                text.append(count).append(SUFFIXES.get(i));
            }
            if (!text.isEmpty()) {
                unitsLeft--;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    private static Duration sum(Matcher units) {
        Duration sum = Duration.ZERO;
        for (int i = 0; i < MILLIS.size(); i++) {
            String count = units.group(i + 1);
            if (count != null) {
                sum = sum.plusMillis(Long.parseLong(count) * MILLIS.get(i));
            }
        }
        return sum;
    }

    private static Duration iso(String text) {
        try {
            return Duration.parse(text);
        } catch (DateTimeParseException e) {
            throw NotAppliedException.invalid(
                    Limits.quote(text) + " is not a duration.",
                    "Give a number with a unit: 500ms, 90s, 30m, 1h30m or 7d.");
        }
    }
}
