package dev.coord.watch;

import dev.coord.Limits;
import org.jspecify.annotations.Nullable;

/**
 * A sign of life from a stream, which is anything that reports regularly under one name. A failed tick is a sign of life
 * too: it counts in the error rate and ends the streak, but only silence trips the alarm.
 */
public record Heartbeat(
        String stream,
        @Nullable String host,
        boolean failed,
        @Nullable String note) {
    public Heartbeat {
        Limits.name("stream name", stream);
        if (host != null) {
            Limits.name("host name", host);
        }
        if (note != null) {
            Limits.line("note", note);
        }
    }

    /** Returns a good tick. */
    public static Heartbeat of(String stream) {
        return new Heartbeat(stream, null, false, null);
    }

    /** Returns a tick whose work failed. */
    public static Heartbeat failure(String stream) {
        return new Heartbeat(stream, null, true, null);
    }

    /** Returns this heartbeat from a host. */
    public Heartbeat from(String newHost) {
        return new Heartbeat(stream, newHost, failed, note);
    }

    /** Returns this heartbeat with one line for whoever looks into the stream. */
    public Heartbeat withNote(String newNote) {
        return new Heartbeat(stream, host, failed, newNote);
    }
}
