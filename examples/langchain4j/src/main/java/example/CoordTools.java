package example;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.coord.runtime.Toolbox;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.service.tool.ToolExecutor;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** Gives LangChain4j the same tools that the MCP server has. */
final class CoordTools {
    static final ObjectMapper JSON = new ObjectMapper();

    private CoordTools() {}

    static Map<ToolSpecification, ToolExecutor> of(Toolbox toolbox) {
        Map<ToolSpecification, ToolExecutor> tools = new HashMap<>();
        for (var tool : toolbox.tools()) {
            var described =
                    Map.of("name", tool.name(), "description", tool.description(), "parameters", tool.inputSchema());
            tools.put(
                    ToolSpecification.fromJson(JSON.valueToTree(described).toString()),
                    (request, memory) -> toolbox.call(request.name(), parse(request.arguments()))
                            .json());
        }
        return tools;
    }

    static Map<String, Object> parse(String json) {
        try {
            return JSON.readValue(json, new TypeReference<>() {});
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
