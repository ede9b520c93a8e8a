package dev.coord.core.json;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/**
 * Times as ISO-8601 in UTC, with milliseconds. A grant holds several, and the JDK's general formatter costs more than all
 * the rest of its JSON, so years of four digits go around it.
 */
final class Times {
    private static final String SHAPE = "0000-00-00T00:00:00.000Z";

    private Times() {}

    static String format(Instant time) {
        if (time.getEpochSecond() < 0 || time.getEpochSecond() >= 253_402_300_800L) {
            return new DateTimeFormatterBuilder()
                    .appendInstant(3)
                    .toFormatter(Locale.ROOT)
                    .format(time);
        }
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        char[] text = SHAPE.toCharArray();
        put(text, 4, utc.getYear());
        put(text, 7, utc.getMonthValue());
        put(text, 10, utc.getDayOfMonth());
        put(text, 13, utc.getHour());
        put(text, 16, utc.getMinute());
        put(text, 19, utc.getSecond());
        put(text, 23, time.getNano() / 1_000_000);
        return new String(text);
    }

    static Instant parse(String text) {
        if (!hasTheShape(text)) {
            return Instant.parse(text);
        }
        return LocalDateTime.of(
                        number(text, 0, 4),
                        number(text, 5, 7),
                        number(text, 8, 10),
                        number(text, 11, 13),
                        number(text, 14, 16),
                        number(text, 17, 19),
                        number(text, 20, 23) * 1_000_000)
                .toInstant(ZoneOffset.UTC);
    }

    private static boolean hasTheShape(String text) {
        boolean same = text.length() == SHAPE.length();
        for (int i = 0; same && i < SHAPE.length(); i++) {
            char found = text.charAt(i);
            same = SHAPE.charAt(i) == (found >= '0' && found <= '9' ? '0' : found);
        }
        return same;
    }

    private static int number(String text, int start, int end) {
        return Integer.parseInt(text, start, end, 10);
    }

    private static void put(char[] text, int end, int number) {
        for (int i = end - 1, rest = number; rest > 0; i--, rest /= 10) {
            text[i] = (char) ('0' + rest % 10);
        }
    }
}
