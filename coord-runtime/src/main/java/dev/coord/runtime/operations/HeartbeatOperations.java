package dev.coord.runtime.operations;

import static dev.coord.runtime.catalogue.Operation.Trait.READ_ONLY;
import static dev.coord.runtime.catalogue.Operation.Trait.TOOL;
import static dev.coord.runtime.catalogue.Param.Form.POSITIONAL;
import static dev.coord.runtime.catalogue.TextTable.cells;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Remedy;
import dev.coord.runtime.catalogue.Call;
import dev.coord.runtime.catalogue.Operation;
import dev.coord.runtime.catalogue.Param;
import dev.coord.runtime.catalogue.TextTable;
import dev.coord.watch.Expectation;
import dev.coord.watch.Heartbeat;
import dev.coord.watch.StreamStatus;
import dev.coord.watch.Tick;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code coord heartbeat}, {@code expect} and {@code stream}. */
final class HeartbeatOperations {
    static final String STREAM = "The name under which something reports regularly.";

    record Beat(
            @Param(value = STREAM, form = POSITIONAL) String stream,

            @Param("This tick's work failed. It is still a sign of life.")
            boolean failed,

            @Param("Where the stream runs; on the command line, this machine by default.") @Nullable
            String host,

            @Param("One line for whoever looks into the stream.") @Nullable
            String note) {}

    record Expect(
            @Param(value = STREAM, form = POSITIONAL) String stream,
            @Param("How long it may be silent.") Duration maxSilence,

            @Param("Where it runs; by default where its last heartbeat came from.") @Nullable
            String host) {}

    record Forget(@Param(value = STREAM, form = POSITIONAL) String stream) {}

    record Forgotten(String stream) {}

    record All(List<StreamStatus> streams) {}

    private HeartbeatOperations() {}

    static List<Operation<?, ?>> all() {
        return List.of(
                Operation.named("heartbeat", "Report that a stream is alive.")
                        .answers(Beat.class, HeartbeatOperations::beat)
                        .with(TOOL)
                        .text(tick -> "Heard " + tick.stream() + "; its streak is " + tick.streak() + "."),
                Operation.named("expect", "Have the watchdog raise the alarm if a stream goes silent.")
                        .answers(
                                Expect.class,
                                (call, in) -> call.agent()
                                        .heartbeats()
                                        .expect(new Expectation(in.stream, in.maxSilence, in.host)))
                        .text(stream -> table(List.of(stream))),
                Operation.named("stream list", "List the streams that report or are expected.")
                        .answers(call -> new All(call.agent().heartbeats().list()))
                        .with(READ_ONLY)
                        .text(all -> all.streams.isEmpty()
                                ? "No stream has reported, and none is expected."
                                : table(all.streams)),
                Operation.named("stream forget", "Stop expecting a stream, and drop its counts.")
                        .answers(Forget.class, HeartbeatOperations::forget)
                        .text(gone -> "Forgot " + gone.stream + "."));
    }

    static String table(List<StreamStatus> streams) {
        return TextTable.of(
                streams,
                "",
                "STREAM STATE HOST LIMIT LAST-TICK STREAK NOTE",
                one -> cells(
                        one.stream(),
                        one.state(),
                        one.host(),
                        one.maxSilence(),
                        one.lastTickAt(),
                        one.streak(),
                        one.note()));
    }

    private static Tick beat(Call call, Beat in) {
        call.agent().pulse();
        String host = in.host == null && !call.isConnection() ? call.agent().hostName() : in.host;
        return call.agent().heartbeats().beat(new Heartbeat(in.stream, host, in.failed, in.note));
    }

    private static Forgotten forget(Call call, Forget in) {
        if (!call.agent().heartbeats().forget(in.stream)) {
            throw NotAppliedException.notFound(
                    "There is no stream " + Limits.quote(in.stream) + ".", Remedy.of("See the streams", "stream list"));
        }
        return new Forgotten(in.stream);
    }
}
