package dev.coord.task;

import java.time.Instant;

/** A branch name that is set aside for a task. Git need not have the branch yet. */
public record Branch(String name, TaskId task, String agent, Instant allocatedAt) {}
