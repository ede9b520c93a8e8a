package dev.coord;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Locale;

/** The limits on input, and the checks that hold them. Input past a limit is refused, never cut. */
public final class Limits {
    /** The longest name of an agent, task, mutex, branch or the like, in UTF-8 bytes. */
    public static final int NAME_BYTES = 255;

    /** The longest title, reason or note, in UTF-8 bytes. */
    public static final int LINE_BYTES = 4096;

    /** The longest task body, message or event data, in UTF-8 bytes. */
    public static final int TEXT_BYTES = 128 * 1024;

    /** The longest path pattern, in UTF-8 bytes. */
    public static final int PATTERN_BYTES = 1024;

    /** The most patterns in one claim, and the most alternatives to which one pattern's braces may expand. */
    public static final int PATTERNS = 1024;

    /** The longest TTL or wait. */
    public static final Duration LONGEST = Duration.ofDays(3650);

    private Limits() {}

    /** Returns {@code name} if it is one line that is neither blank nor too long. */
    public static String name(String what, String name) {
        if (name.isBlank()) {
            throw NotAppliedException.invalid("The " + what + " is empty.", "Give it at least one character.");
        }
        return oneLine(what, text(what, name, NAME_BYTES));
    }

    /** Returns {@code line} if it is one line of at most {@link #LINE_BYTES}. */
    public static String line(String what, String line) {
        return oneLine(what, text(what, line, LINE_BYTES));
    }

    /** Returns {@code text} if it is well-formed Unicode of at most {@code maxBytes} in UTF-8. */
    public static String text(String what, String text, int maxBytes) {
        if (text.length() > maxBytes || text.getBytes(UTF_8).length > maxBytes) {
            throw NotAppliedException.invalid("The " + what + " is longer than " + maxBytes + " bytes.", "Shorten it.");
        }
        if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
            throw NotAppliedException.invalid(
                    "The " + what + " holds half of a surrogate pair.", "Give valid Unicode.");
        }
        return text;
    }

    /** Returns {@code ttl} if it is between a millisecond and {@link #LONGEST}. */
    public static Duration ttl(Duration ttl) {
        if (ttl.compareTo(Duration.ofMillis(1)) < 0 || ttl.compareTo(LONGEST) > 0) {
            throw NotAppliedException.invalid(
                    "A TTL must be between 1ms and " + LONGEST.toDays() + "d.", "Give one such as 30m.");
        }
        return ttl;
    }

    /** Returns {@code timeout} in nanoseconds: none if it is negative, and at most {@link #LONGEST}. */
    public static long timeoutNanos(Duration timeout) {
        return timeout.isNegative() ? 0 : (timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toNanos();
    }

    /** Returns the start of any text in quotes, with control characters spelled out, fit for an error message. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().limit(120).forEach(c -> {
            if (Character.isISOControl(c)) {
                quoted.append(String.format(Locale.ROOT, "\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append(text.codePointCount(0, text.length()) > 120 ? "...\"" : "\"")
                .toString();
    }

    private static String oneLine(String what, String text) {
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw NotAppliedException.invalid(
                    "The " + what + " " + quote(text) + " holds a control character.", "Give one line of plain text.");
        }
        return text;
    }
}
