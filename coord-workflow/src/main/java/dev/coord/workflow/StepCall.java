package dev.coord.workflow;

import dev.coord.Token;
import java.util.Map;

/**
 * One attempt at a step.
 *
 * @param with the values that the step receives: each a {@code String}, {@code Long}, {@code Double}, {@code Boolean} or
 *     a list of those
 * @param attempt counts from 1. An attempt that a crash cut short is made again under its number
 * @param idempotencyKey the same for every attempt at this visit to the step, in every process, and for nothing else
 * @param token the runner's fencing token, which is higher than that of any earlier runner
 */
public record StepCall(
        RunId run, String step, Map<String, Object> with, int attempt, String idempotencyKey, Token token) {}
