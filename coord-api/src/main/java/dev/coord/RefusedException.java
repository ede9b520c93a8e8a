package dev.coord;

/** A refusal, thrown for a caller that did not expect one. */
public final class RefusedException extends NotAppliedException {
    private final transient Refusal reason;

    public RefusedException(Refusal reason) {
        super(reason, null);
        this.reason = reason;
    }

    /** Returns the refusal. */
    public Refusal reason() {
        return reason;
    }
}
