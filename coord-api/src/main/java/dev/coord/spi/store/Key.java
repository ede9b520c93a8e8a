package dev.coord.spi.store;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The name of a record: any well-formed Unicode text, compared as its UTF-8 bytes. */
public record Key(String text) implements Comparable<Key> {
    /** Returns the key's UTF-8 bytes. */
    public byte[] bytes() {
        return text.getBytes(UTF_8);
    }

    /** Orders by code point, which is the order of UTF-8 bytes; {@link String#compareTo} is not. */
    @Override
    public int compareTo(Key other) {
        int shared = Math.min(text.length(), other.text.length());
        for (int i = 0; i < shared; i++) {
            if (text.charAt(i) != other.text.charAt(i)) {
                return Integer.compare(text.codePointAt(i), other.text.codePointAt(i));
            }
        }
        return Integer.compare(text.length(), other.text.length());
    }

    @Override
    public String toString() {
        return text;
    }
}
