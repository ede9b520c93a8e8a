package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Operation.Trait.WRAPS_CHILD;
import static dev.coord.runtime.catalogue.Param.Form.COMMAND;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code coord mutex}. */
final class MutexOperations {
    static final String NAME = "The mutex's name; it needs no set-up.";
    static final String WAIT = "How long to wait in line; without it, one try.";

    /** A mutex that renews itself can afford a short TTL, which frees it soon after a crash. */
    private static final Duration RENEWED_TTL = Duration.ofMinutes(1);

    record Acquire(
            @Param(value = NAME, form = POSITIONAL) String name,
            @Param(value = WAIT, name = "wait") @Nullable Duration longestWait,

            @Param("How long it lasts unless it is renewed; 30m by default.") @Nullable
            Duration ttl) {}

    record Release(
            @Param(value = NAME, form = POSITIONAL) String name,

            @Param(value = LeaseOperations.TOKEN, commandLineOnly = true) @Nullable
            Token token) {}

    record Run(
            @Param(value = NAME, form = POSITIONAL) String name,
            @Param(value = WAIT, name = "wait") @Nullable Duration longestWait,

            @Param("How long it outlives a crash; 1m by default.") @Nullable
            Duration ttl,

            @Param(value = "The command, which gets COORD_TOKEN.", form = COMMAND)
            List<String> command) {}

    private MutexOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("mutex run", "Run a command while holding a mutex.")
                        .does(
                                Run.class,
                                (call, in) -> lock(call, in.name, in.longestWait, in.ttl, RENEWED_TTL)
                                        .flatMap(lease -> call.agent().runHolding(lease, in.command)))
                        .with(WRAPS_CHILD),
                Operation.named("mutex acquire", "Take a mutex, first come, first served.")
                        .does(Acquire.class, MutexOperations::acquire)
                        .with(TOOL),
                Operation.named("mutex release", "Free a mutex.")
                        .does(Release.class, MutexOperations::release)
                        .with(TOOL)
                        .text(grant -> "Released mutex " + grant.resource() + "."));
    }

    private static Outcome<GrantResult> acquire(Call call, Acquire in) {
        return lock(call, in.name, in.longestWait, in.ttl, call.isConnection() ? RENEWED_TTL : Lease.DEFAULT_TTL)
                .map(lease -> GrantResult.kept(call, lease));
    }

    private static Outcome<GrantResult> release(Call call, Release in) {
        return call.agent()
                .mutex(in.name)
                .release(GrantResult.token(call, new Resource(Resource.Kind.MUTEX, in.name), in.token))
                .map(grant -> GrantResult.released(call, grant));
    }

    private static Outcome<Lease> lock(
            Call call, String name, @Nullable Duration wait, @Nullable Duration ttl, Duration usualTtl) {
        call.progress("Waiting for mutex " + name);
        Outcome<Lease> lease = call.agent().mutex(name).lock(call.bounded(wait), ttl == null ? usualTtl : ttl);
        call.progress("");
        return lease;
    }
}
