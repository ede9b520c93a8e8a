package dev.coord;

import java.util.Optional;
import java.util.function.Function;

/**
 * The answer to a request that may be refused in the ordinary course of things. A fault is a {@link CoordException}.
 *
 * <p><b>Threads.</b> It is immutable, and as safe for many threads as its value.
 *
 * <p><b>Blocking.</b> No method blocks.
 *
 * <p><b>Failure.</b> {@link #orElseThrow()} turns a refusal into a {@link RefusedException}. Nothing else throws.
 *
 * <pre>{@code
 * Outcome<Work> started = coord.agent("builder-1").start("login");
 * if (started instanceof Outcome.Refused<Work> refused) {
 *     System.out.println(refused.reason().code() + ": " + refused.reason().message());
 * }
 * }</pre>
 */
public sealed interface Outcome<T> {
    /** The request was carried out. */
    record Ok<T>(T value) implements Outcome<T> {}

    /** The request was refused. */
    record Refused<T>(Refusal reason) implements Outcome<T> {
        /** Returns the same refusal as the outcome of another request. */
        public <U> Outcome<U> recast() {
            return new Refused<>(reason);
        }
    }

    /** Returns the outcome of a request that was carried out. */
    static <T> Outcome<T> ok(T value) {
        return new Ok<>(value);
    }

    /** Returns the outcome of a request that was refused. */
    static <T> Outcome<T> refused(Refusal reason) {
        return new Refused<>(reason);
    }

    /** Returns the outcome of a request that was refused, with no details. */
    static <T> Outcome<T> refused(ErrorCode code, String message, String hint) {
        return new Refused<>(Refusal.of(code, message, hint));
    }

    /** Returns a refusal with no details, whose hint is a remedy's. */
    static <T> Outcome<T> refused(ErrorCode code, String message, Remedy remedy) {
        return refused(Refusal.of(code, message, remedy));
    }

    /** Returns whether the request was carried out. */
    default boolean isOk() {
        return this instanceof Ok<T>;
    }

    /** Returns whether the request was refused with this code. */
    default boolean isRefused(ErrorCode code) {
        return this instanceof Refused<T> refused && refused.reason().code() == code;
    }

    /** Returns the reason, if the request was refused. */
    default Optional<Refusal> refusal() {
        return this instanceof Refused<T> refused ? Optional.of(refused.reason()) : Optional.empty();
    }

    /** Returns the value, if the request was carried out. */
    default Optional<T> toOptional() {
        return this instanceof Ok<T> ok ? Optional.of(ok.value()) : Optional.empty();
    }

    /**
     * Returns the value.
     *
     * @throws RefusedException if the request was refused
     */
    default T orElseThrow() {
        if (this instanceof Refused<T> refused) {
            throw new RefusedException(refused.reason());
        }
        return ((Ok<T>) this).value();
    }

    /** Transforms the value, and passes a refusal on. */
    default <U> Outcome<U> map(Function<? super T, ? extends U> function) {
        return flatMap(value -> ok(function.apply(value)));
    }

    /** Continues with a further request, and passes a refusal on. */
    default <U> Outcome<U> flatMap(Function<? super T, Outcome<U>> function) {
        return this instanceof Refused<T> refused ? refused.recast() : function.apply(orElseThrow());
    }
}
