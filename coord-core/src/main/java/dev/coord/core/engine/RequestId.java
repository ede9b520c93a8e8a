package dev.coord.core.engine;

import dev.coord.spi.Platform;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The id that a request keeps through all its retries.
 *
 * <p>The answer to a request with a caller's id is stored under that id. An id of coord's own costs no record: the
 * answer travels in the commit's first event, and the id says from where in the log to look for it.
 */
record RequestId(String text, boolean supplied) {
    private static final Pattern GENERATED = Pattern.compile("r-(\\d{1,18})-[0-9a-f]{16}");

    static RequestId generate(long cursor, Platform platform) {
        return new RequestId("r-" + cursor + "-" + HexFormat.of().toHexDigits(platform.random()), false);
    }

    Row<RequestRecord> row() {
        return RequestRecord.TABLE.at(text);
    }

    /** Returns where the log stood before the first attempt, if coord chose this id. */
    OptionalLong cursor() {
        Matcher generated = GENERATED.matcher(text);
        return generated.matches() ? OptionalLong.of(Long.parseLong(generated.group(1))) : OptionalLong.empty();
    }
}
