package dev.coord.testkit;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreTraits;
import java.time.Duration;
import java.util.List;

/** A store that passes every call to another. Extend it to watch or bend a few of them. */
public class ForwardingStore implements Store {
    private final Store delegate;

    /** Creates a store in front of {@code delegate}, which it closes when it is closed. */
    public ForwardingStore(Store delegate) {
        this.delegate = delegate;
    }

    @Override
    public Snapshot read(Read read) {
        return delegate.read(read);
    }

    @Override
    public List<CommitResult> commit(List<Commit> batch) {
        return delegate.commit(batch);
    }

    @Override
    public EventPage events(long afterSeq, int limit) {
        return delegate.events(afterSeq, limit);
    }

    @Override
    public void trim(long throughSeq) {
        delegate.trim(throughSeq);
    }

    @Override
    public void restore(StoreImage image) {
        delegate.restore(image);
    }

    @Override
    public StoreTraits traits() {
        return delegate.traits();
    }

    @Override
    public void awaitChange(long afterRevision, Duration timeout) throws InterruptedException {
        delegate.awaitChange(afterRevision, timeout);
    }

    @Override
    public void close() {
        delegate.close();
    }
}
