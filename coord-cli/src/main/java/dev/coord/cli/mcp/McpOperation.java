package dev.coord.cli.mcp;

import dev.coord.Outcome;
import dev.coord.lease.Lease;
import dev.coord.runtime.Toolbox;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Catalogue;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.spi.Platform;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.Supplier;

/** The {@code mcp} command. */
public final class McpOperation {
    private static final Duration PRESENCE_TTL = Duration.ofMinutes(5);

    private McpOperation() {}

    /** Returns the operation, which serves the tools of a catalogue. */
    public static Operation<?, ?> of(Supplier<Catalogue> catalogue) {
        return Operation.named("mcp", "Serve coord's tools to a model over MCP, on standard input and output.")
                .does(Operation.None.class, (call, in) -> serve(call, catalogue.get()))
                .with(Operation.Trait.STREAMS);
    }

    private static Outcome<Boolean> serve(Call call, Catalogue catalogue) {
        String name = call.givenAgent()
                .orElseGet(() ->
                        "mcp-" + HexFormat.of().toHexDigits(Platform.system().random(), 8));
        try (Lease present = call.coord().agent(name).announce(PRESENCE_TTL).keepAlive(lost -> {});
                Toolbox toolbox = catalogue.toolbox(call.coord(), name)) {
            StdioServer.serve(toolbox, name, System.in, new FileOutputStream(FileDescriptor.out));
        }
        return Outcome.ok(true);
    }
}
