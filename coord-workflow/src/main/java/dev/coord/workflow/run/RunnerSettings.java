package dev.coord.workflow.run;

import dev.coord.Agent;
import dev.coord.Limits;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.StoredLeases;
import dev.coord.task.Tasks;
import dev.coord.workflow.Handler;
import dev.coord.workflow.RunId;
import dev.coord.workflow.definition.Action;
import dev.coord.workflow.definition.Outline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Who drives, and how. */
public record RunnerSettings(
        Agent agent,
        Path outputs,
        Map<String, Handler> handlers,
        Duration ttl,
        Duration longestWait,
        Consumer<String> progress) {
    /** How long a run stays with a runner that has died, by default. */
    public static final Duration DEFAULT_TTL = Duration.ofSeconds(30);

    /** Refuses a workflow that would stop halfway for want of a handler. */
    public void requireHandlers(Outline outline) {
        outline.workers()
                .forEach(step -> Stream.of(step.action(), step.verify()).forEach(action -> {
                    if (action instanceof Action.Handler handler && !handlers.containsKey(handler.name())) {
                        throw step.place()
                                .invalid(
                                        "Step " + step.name() + " needs the Java handler "
                                                + Limits.quote(handler.name()) + ", which this runner lacks.",
                                        "Run the workflow from Java, and give it with Workflows.withHandler.");
                    }
                }));
    }

    /** Returns where a run's output goes. */
    public Path outputsOf(RunId run) {
        return outputs.resolve(run.value());
    }

    /** Returns the agent's tasks. A request id of the caller's is for the caller's request, and not for these. */
    Tasks tasks() {
        Session session = StoredLeases.sessionOf(agent);
        return (session.caller().requestId() == null
                        ? agent
                        : agent.withRequestId(
                                "workflow-" + session.engine().platform().random()))
                .tasks();
    }
}
