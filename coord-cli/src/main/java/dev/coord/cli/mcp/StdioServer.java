package dev.coord.cli.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.coord.cli.Self;
import dev.coord.runtime.Toolbox;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** One MCP connection. */
final class StdioServer {
    private static final String INSTRUCTIONS = """
            coord keeps you and other agents from duplicating work, losing work or breaking the target branch. \
            You act as %s. Call start to take a task; edit files only in the worktree that it returns; then call submit \
            with a commit message and a wait. If the entry is rejected, call sync, mend the files and submit again. \
            Call release if you give up. Your leases renew themselves while you are connected. A refusal has a code \
            and a hint: act on it. The code "unknown" is neither success nor failure: ask again.""";

    private StdioServer() {}

    /** Serves until the client closes its end. */
    static void serve(Toolbox toolbox, String agent, InputStream in, OutputStream out) {
        CountDownLatch disconnected = new CountDownLatch(1);
        JacksonMcpJsonMapper json = new JacksonMcpJsonMapper(new ObjectMapper());
        McpSyncServer server = McpServer.sync(new StdioServerTransportProvider(
                        json, new MessageLines(in, out, json, disconnected::countDown), out))
                .jsonMapper(json)
                .serverInfo("coord", Self.version())
                .instructions(INSTRUCTIONS.formatted(agent))
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                // The catalogue checks the arguments itself, and its complaints come with a hint.
                .validateToolInputs(false)
                .tools(toolbox.tools().stream()
                        .map(tool -> specification(toolbox, tool))
                        .toList())
                .build();
        try {
            disconnected.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            server.close();
        }
    }

    private static SyncToolSpecification specification(Toolbox toolbox, Toolbox.Tool offered) {
        McpSchema.Tool tool = McpSchema.Tool.builder(offered.name(), offered.inputSchema())
                .description(offered.description())
                .annotations(McpSchema.ToolAnnotations.builder()
                        .readOnlyHint(offered.isReadOnly())
                        .build())
                .build();
        return new SyncToolSpecification(tool, (exchange, request) -> {
            Toolbox.Answer answer =
                    toolbox.call(offered.name(), request.arguments() == null ? Map.of() : request.arguments());
            return McpSchema.CallToolResult.builder()
                    .addTextContent(answer.json())
                    .isError(answer.isFault())
                    .build();
        });
    }
}
