package dev.coord.spi.text;

/** Turns users' values into JSON and back. Core provides it, so that the API shows no library. */
public interface JsonBinding {
    /** Returns a value as one line of JSON. */
    String write(Object value);

    /** Returns JSON text as one line, with its numbers exact. */
    String normalize(String json);

    /** Reads JSON into a type. */
    <T> T read(String json, Class<T> type);
}
