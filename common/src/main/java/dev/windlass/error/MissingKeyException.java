package dev.windlass.error;

/** A stored value is encrypted with a key that this process lacks. The value is intact, and nothing was written. */
public final class MissingKeyException extends ConflictException {
    public MissingKeyException(String message) {
        super(message);
    }
}
