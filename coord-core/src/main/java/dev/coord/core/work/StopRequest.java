package dev.coord.core.work;

import dev.coord.Refusal;
import dev.coord.core.engine.Signal;
import dev.coord.core.task.EndingReport;
import dev.coord.spi.Platform;
import dev.coord.task.Ending;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Why an attempt must stop. The first reason stands. It is safe for many threads. */
final class StopRequest {
    /** @param loss present if the grant is void */
    record Reason(EndingReport report, @Nullable Refusal loss) {}

    /** Raised by a reason, and also when the handler has returned. */
    final Signal attention;

    private final AtomicReference<@Nullable Reason> reason = new AtomicReference<>();

    StopRequest(Platform platform) {
        attention = new Signal(platform);
    }

    Optional<Reason> reason() {
        return Optional.ofNullable(reason.get());
    }

    void closing() {
        raise(EndingReport.of(Ending.stopped()), null);
    }

    /** If the grant can still be ended, as past {@code max_hold}, it has failed. */
    void lost(Refusal why) {
        raise(EndingReport.of(Ending.failed(why.message())), why);
    }

    void pastLimit(String why) {
        raise(EndingReport.of(Ending.failed(why)), null);
    }

    void poolUnable(String why) {
        raise(new EndingReport(Ending.stopped().withSummary(why), EndingReport.Observed.POOL_UNABLE), null);
    }

    private void raise(EndingReport report, @Nullable Refusal loss) {
        reason.compareAndSet(null, new Reason(report, loss));
        attention.raise();
    }
}
