package dev.coord.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.core.json.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a caller asked for. Its fingerprint tells a repeat from another request under the same id. */
public final class Request<T> {
    private final String name;
    private final Class<T> answerType;
    private final List<@Nullable Object> arguments;

    private Request(String name, Class<T> answerType, List<@Nullable Object> arguments) {
        this.name = name;
        this.answerType = answerType;
        this.arguments = arguments;
    }

    /** Describes a request. The answer's type and the arguments must have a {@link Json} form. */
    public static <T> Request<T> of(String name, Class<T> answerType, @Nullable Object... arguments) {
        return new Request<>(name, answerType, Arrays.asList(arguments));
    }

    Class<T> answerType() {
        return answerType;
    }

    String fingerprint(Caller caller) {
        try {
            String text = Json.writeSorted(List.of(caller.agent(), caller.repository(), arguments));
            return name + ":"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
