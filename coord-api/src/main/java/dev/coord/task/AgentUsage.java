package dev.coord.task;

import dev.coord.NotAppliedException;
import java.math.BigDecimal;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an attempt cost, as its agent reported it. What it did not report is null, never 0. */
public record AgentUsage(
        @Nullable Double usd,
        @Nullable Long inputTokens,
        @Nullable Long outputTokens) {
    /** The usage of an agent that reported none. */
    public static final AgentUsage UNKNOWN = new AgentUsage(null, null, null);

    public AgentUsage {
        if (Stream.<@Nullable Number>of(usd, inputTokens, outputTokens)
                .anyMatch(amount -> amount != null && !(amount.doubleValue() >= 0 && amount.doubleValue() < 1e15))) {
            throw NotAppliedException.invalid(
                    "A usage is negative or out of range.", "Leave out what the agent did not report.");
        }
    }

    /** Returns the sum of what the two have reported. */
    public AgentUsage plus(AgentUsage other) {
        return new AgentUsage(
                sum(
                        usd,
                        other.usd,
                        (a, b) ->
                                BigDecimal.valueOf(a).add(BigDecimal.valueOf(b)).doubleValue()),
                sum(inputTokens, other.inputTokens, Long::sum),
                sum(outputTokens, other.outputTokens, Long::sum));
    }

    private static <T> @Nullable T sum(@Nullable T one, @Nullable T other, BinaryOperator<T> add) {
        return one == null ? other : other == null ? one : add.apply(one, other);
    }
}
