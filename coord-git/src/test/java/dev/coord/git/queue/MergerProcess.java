package dev.coord.git.queue;

import dev.coord.core.engine.Engine;
import dev.coord.core.queue.Queues;
import dev.coord.git.GitRepository;
import dev.coord.git.check.SlotRunner;
import dev.coord.git.process.Launch;
import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.spi.repository.QueueRepository;
import dev.coord.spi.repository.TargetBranch;
import dev.coord.store.file.FileStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A merger in a process of its own. Before each call on the target it runs the script {@code gate}, which Git's hooks
 * and the check also run, so that a test can hold it at any step.
 */
final class MergerProcess {
    private MergerProcess() {}

    public static void main(String[] arguments) {
        Path root = Path.of(arguments[0]);
        String gate = root.resolve("gate").toString();
        GitRepository repository = GitRepository.discover(root.resolve("repo"));
        QueueRepository real = new GitQueueRepository(repository, arguments[1].isEmpty() ? null : arguments[1]);
        Consumer<String> step = name -> Launch.of(root, List.of(gate, name)).run();
        Queues queues = new Queues(
                watched(QueueRepository.class, real, step),
                new SlotRunner(repository, root.resolve("cache")),
                () -> "main",
                QueueFixture::parse);
        try (Engine engine = new Engine(FileStore.open(root.resolve("store")));
                Merger merger = queues.open(engine.session("first"))
                        .startMerger(QueueFixture.QUICK
                                .withTtl(Duration.parse(arguments[2]))
                                .withChecks(Check.command(gate, "check")))) {
            merger.awaitIdle(QueueFixture.WAIT).orElseThrow();
        }
    }

    private static <T> T watched(Class<T> type, T real, Consumer<String> step) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> {
                    boolean isStep = Set.of("obstacle", "move", "settle").contains(method.getName());
                    if (isStep) {
                        step.accept(method.getName());
                    }
                    try {
                        Object result = method.invoke(real, values);
                        if (isStep) {
                            step.accept("after-" + method.getName());
                        }
                        return result instanceof TargetBranch target
                                ? watched(TargetBranch.class, target, step)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
