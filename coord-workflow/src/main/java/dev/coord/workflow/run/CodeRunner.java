package dev.coord.workflow.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.core.engine.Background;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Signal;
import dev.coord.core.json.Json;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.git.process.Launch;
import dev.coord.git.process.NativeText;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.text.UserFiles;
import dev.coord.workflow.Handler;
import dev.coord.workflow.StepCall;
import dev.coord.workflow.definition.Action;
import dev.coord.workflow.definition.Field;
import dev.coord.workflow.definition.Type;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Runs the code of one part, keeps its full output in files, and returns the fields that it produced. */
record CodeRunner(RunnerSettings setup, Path directory, FencedRunWriter ledger, Part part, String key) {
    private static final int OUTPUT_BYTES = 16 << 20;
    private static final int TAIL_BYTES = 240;

    /** A terminal's Ctrl-C reaches a command as it reaches the runner, and perhaps sooner. */
    private static final Exit CTRL_C = new Exit.Exited(130);

    /** What a failed attempt leaves behind. */
    enum Effect {
        /** It never started. */
        NONE,
        /** It is over, and may have acted. */
        POSSIBLE,
        /** It could not be stopped, so it may yet act. */
        PENDING
    }

    /** An attempt that did not produce its fields. */
    static final class Failure extends Exception {
        private final String reason;
        private final Effect effect;

        Failure(String reason, Effect effect) {
            super(reason, null, false, false);
            this.reason = Values.reason(reason);
            this.effect = effect;
        }

        String reason() {
            return reason;
        }

        Effect effect() {
            return effect;
        }
    }

    Map<String, Object> perform(int attempt) throws Failure {
        Path out = file("-" + attempt + ".out");
        return fields(
                part.produces(),
                call(part.step().action(), attempt, out, !part.produces().isEmpty()),
                out);
    }

    /** Returns the step's fields if its effect took place, and nothing if it did not. */
    Optional<Map<String, Object>> verify(int attempt) throws Failure {
        Path out = file("-" + attempt + "-verify.out");
        Map<?, ?> answer = call(requireNonNull(part.step().verify()), attempt, out, true);
        return fields(Map.of(Field.HAPPENED, Type.named("bool")), answer, out).containsValue(true)
                ? Optional.of(fields(part.produces(), answer, out))
                : Optional.empty();
    }

    private Map<?, ?> call(Action action, int attempt, Path out, boolean answers) throws Failure {
        StepCall call = new StepCall(ledger.run(), part.step().name(), part.with(), attempt, key, ledger.token());
        Path err = out.resolveSibling(String.valueOf(out.getFileName()).replaceFirst("out$", "err"));
        try {
            Files.createDirectories(setup.outputsOf(ledger.run()));
            if (action instanceof Action.Command command) {
                run(command, call, out, err);
                return answers ? parse(out) : Map.of();
            }
            return handle(requireNonNull(setup.handlers().get(((Action.Handler) action).name())), call, out, err);
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    "Cannot keep the output of " + part.name() + ": " + e, "Mend that, and resume the run.", e);
        }
    }

    private void run(Action.Command command, StepCall call, Path out, Path err) throws Failure, IOException {
        Launch launch = Launch.of(directory, command.words())
                .env(environment(call))
                .input((Json.write(call.with()) + "\n").getBytes(UTF_8))
                .outputTo(out, err)
                .timeout(part.step().timeout())
                .tag(PartProgress.tag(key, call.token()));
        Exit exit;
        try (Child child = launch.start()) {
            exit = child.await();
        } catch (NotAppliedException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                throw new Failure(e.getMessage(), Effect.NONE);
            }
            throw e;
        }
        if (exit instanceof Exit.Cancelled || exit.equals(CTRL_C)) {
            throw NotAppliedException.interrupted("running " + part.name() + " of run " + call.run());
        } else if (!exit.succeeded()) {
            throw new Failure(command.words().get(0) + " " + exit.describe() + ". " + tail(err), Effect.POSSIBLE);
        }
    }

    private Map<String, String> environment(StepCall call) {
        Map<String, String> variables =
                new HashMap<>(setup.agent() instanceof GitAgent agent ? agent.environment() : Map.of());
        variables.put("COORD_RUN", call.run().value());
        variables.put("COORD_STEP", call.step());
        variables.put("COORD_ATTEMPT", Integer.toString(call.attempt()));
        variables.put("COORD_IDEMPOTENCY_KEY", key);
        variables.put("COORD_RUN_TOKEN", call.token().toString());
        call.with().forEach((name, value) -> {
            String text = value instanceof String string ? string : Json.write(value);
            if (text.indexOf(0) < 0) {
                variables.put("COORD_WITH_" + name, text);
            }
        });
        return variables;
    }

    private Map<?, ?> handle(Handler handler, StepCall call, Path out, Path err) throws Failure, IOException {
        Engine engine = ledger.session().engine();
        Signal ended = new Signal(engine.platform());
        AtomicReference<Object> result = new AtomicReference<>();
        Background.Job job = engine.background().start("coord-handler", () -> {
            try {
                result.set(handler.handle(call));
            } catch (Exception e) {
                result.set(e);
            } finally {
                ended.raise();
            }
        });
        boolean inTime = false;
        try {
            inTime = ended.await(part.step().timeout());
        } finally {
            if (!inTime) {
                job.stop();
            }
        }
        if (!inTime) {
            String late = "The handler " + new Exit.TimedOut(part.step().timeout()).describe();
            throw ended.isRaised()
                    ? new Failure(late + ".", Effect.POSSIBLE)
                    : new Failure(late + ", and has not stopped.", Effect.PENDING);
        }
        if (result.get() instanceof Exception thrown) {
            StringWriter trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            Files.write(err, trace.toString().getBytes(UTF_8));
            throw new Failure("The handler threw " + thrown, Effect.POSSIBLE);
        }
        if (!(result.get() instanceof Map<?, ?> output)) {
            throw new Failure("The handler returned no map, or died of an Error.", Effect.POSSIBLE);
        }
        try {
            Files.write(out, Json.mapper().writeValueAsBytes(output));
        } catch (JsonProcessingException e) {
            throw new Failure("The handler's output has no JSON form: " + e.getOriginalMessage(), Effect.POSSIBLE);
        }
        return output;
    }

    private static Map<?, ?> parse(Path out) throws Failure, IOException {
        if (Files.size(out) > OUTPUT_BYTES) {
            throw new Failure("The output is larger than " + OUTPUT_BYTES + " bytes.", Effect.POSSIBLE);
        }
        String why = "";
        try {
            if (Type.parse(UserFiles.text(out, OUTPUT_BYTES)) instanceof Map<?, ?> output) {
                return output;
            }
        } catch (JsonProcessingException e) {
            why = e.getOriginalMessage();
        } catch (NotAppliedException e) {
            why = e.getMessage();
        }
        throw new Failure(
                "The standard output is not one JSON object; logs go to standard error. " + why, Effect.POSSIBLE);
    }

    private static Map<String, Object> fields(Map<String, Type> types, Map<?, ?> output, Path out) throws Failure {
        try {
            return Values.produced(types, output, out);
        } catch (NotAppliedException e) {
            throw new Failure(e.getMessage(), Effect.POSSIBLE);
        }
    }

    private static String tail(Path err) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(err.toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(file.length(), TAIL_BYTES)];
            file.seek(file.length() - tail.length);
            file.readFully(tail);
            return new String(tail, UTF_8);
        }
    }

    private Path file(String suffix) {
        String name = part.name() + suffix;
        return setup.outputsOf(ledger.run()).resolve(NativeText.fits(name) ? name : URLEncoder.encode(name, UTF_8));
    }
}
