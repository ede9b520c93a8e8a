package dev.coord.core.engine;

/** The records under one prefix. */
public record Selection<T>(String prefix, Class<T> type) {}
