package dev.windlass.error;

/** What is stored does not allow the call, such as replaying a job that is not dead. Nothing was written. */
public sealed class ConflictException extends WindlassException permits MissingKeyException {
    public ConflictException(String message) {
        super(message, null);
    }
}
