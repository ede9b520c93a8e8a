package dev.coord.git.process;

/** Actions for when the JVM shuts down. */
public final class ShutdownHooks {
    private ShutdownHooks() {}

    /** Adds an action, which runs at once if the JVM is shutting down, and returns what takes it back. */
    public static Runnable add(Runnable action) {
        Thread hook = new Thread(action, "coord-shutdown");
        if (!unlessShuttingDown(() -> Runtime.getRuntime().addShutdownHook(hook))) {
            action.run();
        }
        return () -> unlessShuttingDown(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }

    private static boolean unlessShuttingDown(Runnable hookChange) {
        try {
            hookChange.run();
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }
}
