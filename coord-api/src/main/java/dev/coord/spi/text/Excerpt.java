package dev.coord.spi.text;

/** Shortens a text, and says so. */
public final class Excerpt {
    private static final int ROOM_FOR_THE_NOTE = 40;

    private Excerpt() {}

    /** Returns the text if it fits, and otherwise its start and its end, where a command's verdict usually is. */
    public static String ends(String text, int mostChars) {
        if (text.length() <= mostChars) {
            return text;
        }
        int half = Math.max(0, mostChars - ROOM_FOR_THE_NOTE) / 2;
        int headEnd = boundary(text, half);
        int tailStart = boundary(text, text.length() - half);
        return text.substring(0, headEnd) + "\n[" + (tailStart - headEnd) + " characters left out]\n"
                + text.substring(tailStart);
    }

    private static int boundary(String text, int index) {
        return index > 0 && Character.isHighSurrogate(text.charAt(index - 1)) ? index - 1 : index;
    }
}
