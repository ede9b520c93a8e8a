package dev.coord.spi.repository;

import dev.coord.CommitId;

/** A compare-and-swap of a branch: it moves to {@code to} only if it is still at {@code from}. */
public record RefMove(String branch, CommitId from, CommitId to) {}
