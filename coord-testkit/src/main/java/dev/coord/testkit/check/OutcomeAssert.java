package dev.coord.testkit.check;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.ObjectAssert;

/** AssertJ assertions on an {@link Outcome}. A failure shows the refusal's own message. */
public final class OutcomeAssert<T> extends AbstractAssert<OutcomeAssert<T>, Outcome<T>> {
    private OutcomeAssert(Outcome<T> outcome) {
        super(outcome, OutcomeAssert.class);
    }

    /** Starts assertions on an outcome. */
    public static <T> OutcomeAssert<T> assertThatOutcome(Outcome<T> outcome) {
        return new OutcomeAssert<>(outcome);
    }

    /** Checks that the request was carried out, and goes on with its value. */
    public ObjectAssert<T> isOk() {
        isNotNull();
        actual.refusal()
                .ifPresent(no -> failWithMessage(
                        "Expected success, but got %s: %s", no.code().code(), no));
        return new ObjectAssert<>(actual.orElseThrow());
    }

    /** Checks that the request was refused with this code. */
    public OutcomeAssert<T> isRefused(ErrorCode code) {
        if (refusal().code() != code) {
            failWithMessage(
                    "Expected %s, but got %s: %s", code.code(), refusal().code().code(), refusal());
        }
        return this;
    }

    /** Checks that the request was refused with a detail that reads as this value does. */
    public OutcomeAssert<T> hasDetail(String name, Object value) {
        Object found = refusal().details().get(name);
        if (found == null || !found.toString().equals(value.toString())) {
            failWithMessage(
                    "Expected the detail %s=%s, but got %s",
                    name, value, refusal().details());
        }
        return this;
    }

    private Refusal refusal() {
        isNotNull();
        return actual.refusal().orElseThrow(() -> failure("Expected a refusal, but got %s", actual.orElseThrow()));
    }
}
