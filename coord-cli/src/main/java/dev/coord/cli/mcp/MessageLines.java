package dev.coord.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;

/** The client's lines that are messages. */
final class MessageLines {
    private static final int LONGEST_LINE_BYTES = 8 << 20;

    private final InputStream in;
    private final McpJsonMapper json;
    private final Consumer<String> refuse;

    /** @param refuse told what is wrong with each other line */
    MessageLines(InputStream in, McpJsonMapper json, Consumer<String> refuse) {
        this.in = new BufferedInputStream(in);
        this.json = json;
        this.refuse = refuse;
    }

    /** Passes each message on, until the input ends. */
    void forEach(Consumer<JSONRPCMessage> action) throws IOException {
        for (int next = 0; next >= 0; ) {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            while ((next = in.read()) >= 0 && next != '\n') {
                if (line.size() <= LONGEST_LINE_BYTES) {
                    line.write(next == '\r' ? ' ' : next);
                }
            }
            String text = line.toString(UTF_8).replaceFirst("^\uFEFF", "");
            if (line.size() > LONGEST_LINE_BYTES) {
                refuse.accept("A message may have at most 8 MiB.");
            } else if (!text.isBlank()) {
                parse(text).ifPresentOrElse(action, () -> refuse.accept("That line is not a JSON-RPC message."));
            }
        }
    }

    private Optional<JSONRPCMessage> parse(String text) {
        try {
            return Optional.ofNullable(McpSchema.deserializeJsonRpcMessage(json, text));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }
}
