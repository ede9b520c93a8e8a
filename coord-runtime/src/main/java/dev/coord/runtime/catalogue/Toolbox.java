package dev.coord.runtime.catalogue;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.yaml.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * coord's tools for one model. It acts under one name and holds its own tokens, so the model never handles one, and what
 * it holds renews itself until the toolbox is closed. It is safe for many threads.
 */
public final class Toolbox implements AutoCloseable {
    /** The longest that a tool waits, which is less than the minute after which clients commonly give up. */
    public static final Duration LONGEST_WAIT = Duration.ofSeconds(45);

    /**
     * A tool's answer.
     *
     * @param json the result, or {@code {"error": {"code", "message", "hint"}}}
     * @param isFault whether the call was wrong or coord failed; a refusal is an ordinary answer
     */
    public record Answer(String json, boolean isFault) {}

    private static final Logger LOG = LoggerFactory.getLogger(Toolbox.class);

    private final Catalogue catalogue;
    private final Holdings holdings = new Holdings();
    private final Call call;

    /** Offers the tools of a catalogue to an agent. */
    public Toolbox(Catalogue catalogue, GitCoord coord, String agentName) {
        this.catalogue = catalogue;
        GitAgent agent = coord.agent(agentName);
        this.call = new Call() {
            @Override
            public GitCoord coord() {
                return coord;
            }

            @Override
            public GitAgent agent() {
                return agent;
            }

            @Override
            public Path directory() {
                return coord.directory();
            }

            @Override
            public Optional<Holdings> holdings() {
                return Optional.of(holdings);
            }

            @Override
            public Duration bounded(@Nullable Duration wait) {
                return wait == null ? Duration.ZERO : Collections.min(List.of(wait, LONGEST_WAIT));
            }
        };
    }

    /** Offers the standard tools to an agent. */
    public static Toolbox of(GitCoord coord, String agentName) {
        return new Toolbox(Catalogue.standard(), coord, agentName);
    }

    /** Returns the tools, each with its {@link Operation#toolName()}, description and schema. */
    public List<Operation<?, ?>> tools() {
        return catalogue.operations().stream()
                .filter(operation -> operation.is(Operation.Trait.TOOL))
                .toList();
    }

    /** Calls a tool with its arguments as JSON values. It never throws: whatever goes wrong is in the answer. */
    public Answer call(String toolName, Map<String, ?> arguments) {
        Outcome<Reply> outcome;
        try {
            outcome = tools().stream()
                    .filter(tool -> tool.toolName().equals(toolName))
                    .findAny()
                    .orElseThrow(() -> NotAppliedException.notFound(
                            "There is no tool " + Limits.quote(toolName) + ".",
                            "Did you mean "
                                    + Spelling.nearest(
                                            toolName,
                                            tools().stream()
                                                    .map(Operation::toolName)
                                                    .toList()) + "?"))
                    .call(call, arguments);
        } catch (RuntimeException e) {
            LOG.debug("{} failed", toolName, e);
            outcome = Outcome.refused(Reply.explain(e));
        }
        if (outcome instanceof Outcome.Refused<Reply> refused) {
            int status = refused.reason().code().exitStatus();
            return new Answer(
                    Reply.of(refused.reason()).shortJson(),
                    status != ErrorCode.HELD.exitStatus() && status != ErrorCode.UNKNOWN.exitStatus());
        }
        return new Answer(outcome.orElseThrow().shortJson(), false);
    }

    /** Releases all that the model still holds. Its worktrees are kept. */
    @Override
    public void close() {
        holdings.close();
    }
}
