package dev.coord.testkit.sim;

import dev.coord.Limits;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One departure from a calm run. It counts the points of its own process only, so it keeps its meaning when the moves
 * of other processes are left out.
 *
 * @param fault absent for a pick: of the thread to switch to, or of the answer to a choice
 * @param amount the index that is picked, or how many microseconds the fault lasts
 */
record Move(String process, int point, @Nullable Fault fault, long amount) {
    private static final Pattern NAME = Pattern.compile("[\\w.-]+");
    private static final Pattern FORM =
            Pattern.compile("(" + NAME + ")@(\\d{1,9})=(?:(\\d{1,9})|([a-z-]+)(?:/(\\d{1,11})(ms|us))?)");

    static boolean isName(String process) {
        return NAME.matcher(process).matches();
    }

    static Move parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new IllegalArgumentException(Limits.quote(text) + " is no move such as alice@3=pause/50ms");
        }
        int point = Integer.parseInt(form.group(2));
        if (form.group(3) != null) {
            return new Move(form.group(1), point, null, Long.parseLong(form.group(3)));
        }
        Fault fault = Stream.of(Fault.values())
                .filter(known -> nameOf(known).equals(form.group(4)))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("There is no fault called " + form.group(4)));
        long micros = form.group(5) == null
                ? 0
                : Long.parseLong(form.group(5)) * (form.group(6).equals("ms") ? 1000 : 1);
        return new Move(form.group(1), point, fault, micros);
    }

    static String nameOf(Fault fault) {
        return fault.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    long nanos() {
        return amount * 1000;
    }

    @Override
    public String toString() {
        String lasts = amount % 1000 == 0 ? "/" + amount / 1000 + "ms" : "/" + amount + "us";
        return process + "@" + point + "="
                + (fault == null ? "" + amount : nameOf(fault) + (fault.lasts() ? lasts : ""));
    }
}
