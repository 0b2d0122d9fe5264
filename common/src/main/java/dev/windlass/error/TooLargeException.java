package dev.windlass.error;

/** Input that is past one of the size limits. Nothing was written. */
public final class TooLargeException extends InvalidInputException {
    public TooLargeException(String field, String problem) {
        super(field, problem);
    }

    @Override
    public TooLargeException under(String parent) {
        return new TooLargeException(pathUnder(parent), problem());
    }
}
