package dev.coord.runtime.config;

import dev.coord.core.json.Json;
import dev.coord.queue.Check;
import dev.coord.queue.MergeStrategy;
import dev.coord.queue.NamedCheck;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.yaml.YamlValue;
import java.util.List;

/** The {@code queue} section of {@code coord.yaml}. */
public final class QueueSection {
    private QueueSection() {}

    public static QueueSettings read(YamlValue section) {
        section.withKeys(
                "setup",
                "checks",
                "required_checks",
                "approvals",
                "reviewers",
                "slots",
                "max_batch",
                "confirmations",
                "patience",
                "strategy",
                "scopes");
        QueueSettings.Builder queue = QueueSettings.builder()
                .setup(checks(section.get("setup")))
                .requiredChecks(section.get("required_checks").texts())
                .reviewers(section.get("reviewers").texts());
        WorkSections.patternGroups(section.get("scopes")).forEach(queue::scope);
        section.get("checks").map(value -> queue.checks(checks(value)).build());
        section.get("approvals").map(value -> queue.approvals(value.integer()).build());
        section.get("slots").map(value -> queue.slots(value.integer()).build());
        section.get("max_batch").map(value -> queue.maxBatch(value.integer()).build());
        section.get("confirmations")
                .map(value -> queue.confirmations(value.integer()).build());
        section.get("patience").map(value -> queue.patience(value.duration()));
        section.get("strategy").map(value -> queue.strategy(Json.constant(MergeStrategy.class, value.text())));
        return section.place().blame(queue::build);
    }

    private static List<NamedCheck> checks(YamlValue list) {
        return list.items().stream()
                .map(item -> item.place().blame(() -> check(item)))
                .toList();
    }

    private static NamedCheck check(YamlValue item) {
        if (!item.isMapping()) {
            return Check.command(item.command());
        }
        item.withKeys("name", "run", "timeout", "scopes");
        NamedCheck command = Check.command(item.get("run").command());
        return Check.named(item.get("name").map(YamlValue::text).orElse(command.name()), command)
                .withTimeout(item.get("timeout").map(YamlValue::duration).orElse(command.timeout()))
                .withScopes(item.get("scopes").texts());
    }
}
