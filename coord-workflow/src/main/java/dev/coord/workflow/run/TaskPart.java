package dev.coord.workflow.run;

import static java.util.Objects.requireNonNull;

import dev.coord.core.json.Json;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.workflow.definition.Action;
import dev.coord.workflow.definition.Outline;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Takes a task step to its end. The task's id follows from the part, so a later runner finds it and adds no second one. */
record TaskPart(RunnerSettings setup, FencedRunWriter ledger, Part part, TaskId id) {
    private static final Duration WHILE_LANDING = Duration.ofSeconds(1);
    private static final int TITLE_CHARS = 80;

    void work(Action.Task action, Outline outline, PartProgress saved) {
        PartProgress started = saved.phase() == PartProgress.Phase.STARTED
                ? saved
                : ledger.record(
                        part,
                        (tx, at) -> saved.started(
                                ledger.token(), tx.after(part.step().timeout())));
        Instant due = requireNonNull(started.due());
        if (setup.tasks().find(id).isEmpty()) {
            setup.tasks().add(spec(action, outline));
        }
        Task task = await(due);
        ledger.record(part, (tx, at) -> {
            if (task.state() == TaskState.DONE) {
                Map<String, Object> output = new HashMap<>();
                part.produces().keySet().forEach(field -> output.put(field, Objects.toString(task.landedCommit(), "")));
                return RunRules.done(at, started, output);
            }
            boolean late = task.state() == TaskState.CANCELLED && tx.hasPassed(due);
            return started.counting(
                            "Task " + id + (late ? " was not done in time." : " is " + Json.word(task.state()) + "."))
                    .failed();
        });
    }

    /** A task that is landing cannot be cancelled, so at the timeout its fate is waited for. */
    private Task await(Instant due) {
        while (true) {
            Duration left = ledger.session()
                    .read(tx -> tx.hasPassed(due)
                            ? Duration.ZERO
                            : Duration.between(tx.now(), due).abs().plusMillis(1));
            if (left.isZero()) {
                ledger.read();
                setup.tasks().cancel(id);
            }
            Task task = setup.tasks().await(id, left.isZero() ? WHILE_LANDING : left);
            if (EnumSet.of(TaskState.DONE, TaskState.CANCELLED, TaskState.PARKED)
                    .contains(task.state())) {
                return task;
            }
        }
    }

    private TaskSpec spec(Action.Task action, Outline outline) {
        String agent = action.agent().value();
        String item =
                part.item() == null ? "" : ": " + Values.reason(part.item().toString());
        String title = action.title() + (item.length() <= TITLE_CHARS ? item : "");
        String values = part.with().isEmpty() ? "" : "```json\n" + Json.write(part.with()) + "\n```";
        return TaskSpec.of(id.value())
                .withTitle(title)
                .withTags(agent)
                .withBody((outline.agents().get(agent) + "\n\n" + values).strip());
    }
}
