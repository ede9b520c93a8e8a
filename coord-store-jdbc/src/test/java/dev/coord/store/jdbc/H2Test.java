package dev.coord.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class H2Test extends DatabaseTest {
    @Override
    String start(Path directory) {
        return "jdbc:h2:" + directory.resolve("coord");
    }

    @Test
    void readersAndInterruptsBesideWritersLoseNoCommit() throws Exception {
        Store store = open("busy");
        AtomicBoolean done = new AtomicBoolean();
        Thread reader = new Thread(() -> {
            while (!done.get()) {
                store.events(0, 1);
            }
        });
        List<Thread> writers = Stream.generate(() -> new Thread(() -> {
                    for (int i = 0; i < 100; i++) {
                        put(store);
                    }
                }))
                .limit(3)
                .toList();
        reader.start();
        writers.forEach(Thread::start);
        while (writers.stream().anyMatch(Thread::isAlive)) {
            writers.forEach(Thread::interrupt);
            Thread.sleep(1);
        }
        done.set(true);
        reader.join();

        assertThat(store.read(Read.NOTHING).revision()).isEqualTo(300);
    }
}
