package dev.windlass.error;

/** The queue has reached its {@code maxWaiting}. Try again later. */
public final class QueueFullException extends WindlassException {
    public QueueFullException(String message) {
        super(message, null);
    }
}
