package dev.coord.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Changes a good file at random, in the ways that reach deep into a parser. */
final class Damage {
    /** Each character is one byte. */
    private static final List<String> PIECES = List.of(
            "\n",
            "\r",
            "\t",
            " ",
            "  ",
            ": ",
            "- ",
            "? ",
            "#",
            ",",
            "[",
            "]",
            "{",
            "}",
            "[]",
            "{}",
            "\"",
            "\"\"",
            "'",
            "\\",
            "\"\\U",
            "\"\\x",
            "|",
            ">",
            "&a ",
            "*a",
            "<<: ",
            "!!",
            "!<",
            "%",
            "---\n",
            "null",
            "~",
            "0",
            "-1",
            "99999999999",
            "1e999",
            "0s",
            "3650d",
            "..",
            "/",
            "(",
            ")",
            ".",
            "\0",
            "\u00ff",
            "\"\\ud800\"",
            "\"\\0\"",
            "\u00ef\u00bb\u00bf",
            "\u00f0\u009f\u0098\u0080");

    private static final Pattern WORD = Pattern.compile("\"[^\" ]*\"|[\\w./*-]+");

    private Damage() {}

    /** Returns a text with a few words, pieces or spans replaced. */
    static byte[] text(Random random, String good) {
        StringBuilder text = new StringBuilder(good);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            List<MatchResult> words = WORD.matcher(text.toString()).results().toList();
            MatchResult word = any(random, words);
            int at = random.nextInt(text.length());
            switch (random.nextInt(6)) {
                case 0 -> text.insert(at, any(random, PIECES));
                case 1 -> text.delete(at, at + random.nextInt(12));
                case 2 ->
                    text.replace(word.start(), word.end(), any(random, words).group());
                default -> text.replace(word.start(), word.end(), any(random, PIECES));
            }
        }
        return text.toString().getBytes(ISO_8859_1);
    }

    /** Returns a file with one bit flipped, a span wiped or overwritten with another, or its end cut off. */
    static byte[] bytes(Random random, byte[] good) {
        int used = good.length;
        while (used > 1 && good[used - 1] == 0) {
            used--;
        }
        byte[] bad = good.clone();
        int at = random.nextInt(used);
        int from = random.nextInt(used);
        int length = Math.min(1 + random.nextInt(200), used - Math.max(at, from));
        switch (random.nextInt(4)) {
            case 0 -> bad[at] ^= (byte) (1 << random.nextInt(8));
            case 1 -> Arrays.fill(bad, at, at + length, (byte) -random.nextInt(2));
            case 2 -> System.arraycopy(good, from, bad, at, length);
            default -> bad = Arrays.copyOf(good, at);
        }
        return bad;
    }

    static <T> T any(Random random, List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
