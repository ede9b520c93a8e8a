package example;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.List;
import java.util.Map;

/** Stands in for a model, so that the example needs no key: it starts a task, writes a file and submits it. */
final class ScriptedModel implements ChatModel {
    @Override
    public ChatResponse doChat(ChatRequest request) {
        List<Map<String, Object>> results = request.messages().stream()
                .filter(ToolExecutionResultMessage.class::isInstance)
                .map(message -> CoordTools.parse(((ToolExecutionResultMessage) message).text()))
                .toList();
        AiMessage next = switch (results.size()) {
            case 0 -> call("start", Map.of());
            case 1 ->
                call(
                        "write_file",
                        Map.of(
                                "path",
                                results.get(0).get("worktree") + "/hello.txt",
                                "text",
                                results.get(0).get("body")));
            case 2 -> call("submit", Map.of("task", results.get(0).get("task"), "commit", "Say hello", "wait", "45s"));
            default -> AiMessage.from("The entry is " + results.get(2).getOrDefault("state", results.get(2)) + ".");
        };
        return ChatResponse.builder().aiMessage(next).build();
    }

    private static AiMessage call(String tool, Map<String, Object> arguments) {
        return AiMessage.from(ToolExecutionRequest.builder()
                .id(tool)
                .name(tool)
                .arguments(CoordTools.JSON.valueToTree(arguments).toString())
                .build());
    }
}
