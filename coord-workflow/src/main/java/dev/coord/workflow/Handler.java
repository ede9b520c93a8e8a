package dev.coord.workflow;

import java.util.Map;

/**
 * The Java code of a step. It runs on one of coord's threads, which is interrupted at the step's timeout and when the
 * runner loses the run. The members of a parallel group call it from several threads at once.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
@FunctionalInterface
public interface Handler {
    /** Does the step's work, and returns the fields that it produces. An exception fails the attempt. */
    Map<String, ?> handle(StepCall call) throws Exception;
}
