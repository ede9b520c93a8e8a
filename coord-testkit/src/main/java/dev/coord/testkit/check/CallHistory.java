package dev.coord.testkit.check;

import static java.util.Objects.requireNonNull;

import dev.coord.NotAppliedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Records overlapping calls, and checks that they are linearizable: that some order of them, which keeps every call
 * after those that ended before it began, gets the same answers from a sequential model. It is safe for many threads.
 *
 * <p>A call that threw {@link NotAppliedException} did not happen. One that threw anything else, or never returned, may
 * have taken effect at any time since it began, or not at all.
 *
 * @param <I> a call with its arguments
 * @param <O> an answer, compared with {@code equals}
 */
public final class CallHistory<I, O> {
    /** The most calls in one history. The search can take time that is exponential in how many overlap. */
    public static final int MOST_CALLS = 63;

    /**
     * The sequential specification, over an immutable state with {@code equals}.
     *
     * <p>You may implement this interface: a later release adds only default methods.
     */
    @FunctionalInterface
    public interface Model<S, I, O> {
        /** Returns what a call answers in a state, and the state that it leaves. */
        Transition<S, O> apply(S state, I call);
    }

    /** The effect of one call on the model. */
    public record Transition<S, O>(S state, O answer) {}

    private static final class Call<I, O> {
        final I input;
        final int began;
        int ended = Integer.MAX_VALUE;

        @Nullable
        O answer;

        Call(I input, int began) {
            this.input = input;
            this.began = began;
        }
    }

    private final List<Call<I, O>> calls = new ArrayList<>();
    private int ticks;

    /** Creates an empty history. */
    public CallHistory() {}

    /** Makes a call, records it, and returns its answer. */
    public O record(I input, Supplier<O> action) {
        Call<I, O> call;
        synchronized (this) {
            if (calls.size() == MOST_CALLS) {
                throw new IllegalStateException("A history holds at most " + MOST_CALLS + " calls");
            }
            call = new Call<>(input, ticks++);
            calls.add(call);
        }
        try {
            O answer = requireNonNull(action.get());
            synchronized (this) {
                call.answer = answer;
                call.ended = ticks++;
            }
            return answer;
        } catch (NotAppliedException e) {
            synchronized (this) {
                calls.remove(call);
            }
            throw e;
        }
    }

    /**
     * Checks the calls so far against a model.
     *
     * @throws AssertionError that lists them, if no order explains their answers
     */
    public synchronized <S> void assertLinearizable(S initial, Model<S, I, O> model) {
        if (!explains(model, initial, 0, new HashSet<>())) {
            throw new AssertionError(calls.stream()
                    .map(call -> "\n  from " + call.began
                            + (call.answer == null ? " on: " : " to " + call.ended + ": ") + call.input + " -> "
                            + (call.answer == null ? "unknown" : call.answer))
                    .collect(Collectors.joining("", "No order of these calls explains their answers:", "")));
        }
    }

    /** @param placed a bit for each call that is already in the order */
    private <S> boolean explains(Model<S, I, O> model, S state, long placed, Set<List<Object>> tried) {
        int firstEnd = Integer.MAX_VALUE;
        for (int i = 0; i < calls.size(); i++) {
            if ((placed & 1L << i) == 0) {
                firstEnd = Math.min(firstEnd, calls.get(i).ended);
            }
        }
        if (firstEnd == Integer.MAX_VALUE) {
            return true;
        }
        if (!tried.add(List.of(placed, state))) {
            return false;
        }
        for (int i = 0; i < calls.size() && calls.get(i).began < firstEnd; i++) {
            Call<I, O> call = calls.get(i);
            if ((placed & 1L << i) == 0) {
                Transition<S, O> next = model.apply(state, call.input);
                if ((call.answer == null || call.answer.equals(next.answer()))
                        && explains(model, next.state(), placed | 1L << i, tried)) {
                    return true;
                }
            }
        }
        return false;
    }
}
