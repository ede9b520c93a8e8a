package dev.coord.spi;

import java.security.SecureRandom;
import java.util.concurrent.locks.LockSupport;

enum SystemPlatform implements Platform {
    INSTANCE;

    private static final SecureRandom RANDOM = new SecureRandom();

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long random() {
        return RANDOM.nextLong();
    }

    @Override
    public Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    @Override
    public void park(long nanos) {
        LockSupport.parkNanos(nanos);
    }

    @Override
    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }
}
