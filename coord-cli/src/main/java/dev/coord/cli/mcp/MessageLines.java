package dev.coord.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/**
 * The client's lines that are messages. At any other the transport would stop reading without a word, and the
 * connection's grants would go on renewing themselves, so such a line is answered here.
 */
final class MessageLines extends InputStream {
    private static final int LONGEST_LINE_BYTES = 8 << 20;

    private final InputStream in;
    private final OutputStream out;
    private final McpJsonMapper json;
    private final Runnable atEnd;
    private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

    /** @param atEnd told when the input has ended, for which the transport has no callback */
    MessageLines(InputStream in, OutputStream out, McpJsonMapper json, Runnable atEnd) {
        this.in = new BufferedInputStream(in);
        this.out = out;
        this.json = json;
        this.atEnd = atEnd;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? line.read() : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        return hasMore() ? line.read(buffer, offset, length) : -1;
    }

    private boolean hasMore() throws IOException {
        try {
            while (line.available() == 0) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                int next;
                while ((next = in.read()) >= 0 && next != '\n') {
                    if (bytes.size() <= LONGEST_LINE_BYTES) {
                        bytes.write(next == '\r' ? ' ' : next);
                    }
                }
                if (next < 0 && bytes.size() == 0) {
                    return false;
                }
                take(bytes);
            }
            return true;
        } finally {
            if (line.available() == 0) {
                atEnd.run();
            }
        }
    }

    private void take(ByteArrayOutputStream bytes) throws IOException {
        String text = bytes.toString(UTF_8).replaceFirst("^\uFEFF", "");
        if (bytes.size() > LONGEST_LINE_BYTES) {
            refuse("A message may have at most 8 MiB.");
        } else if (isMessage(text)) {
            line = new ByteArrayInputStream((text + "\n").getBytes(UTF_8));
        } else if (!text.isBlank()) {
            refuse("That line is not a JSON-RPC message.");
        }
    }

    private boolean isMessage(String text) {
        try {
            return McpSchema.deserializeJsonRpcMessage(json, text) != null;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    /** The transport holds the same monitor while it writes. */
    private void refuse(String why) throws IOException {
        String error = json.writeValueAsString(Map.of("code", McpSchema.ErrorCodes.PARSE_ERROR, "message", why));
        synchronized (out) {
            out.write(("{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":" + error + "}\n").getBytes(UTF_8));
            out.flush();
        }
    }
}
