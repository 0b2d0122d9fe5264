package dev.windlass.localredis;

/** Redis answered with an error, whose text is the message. */
public final class ErrorReplyException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    ErrorReplyException(String reply) {
        super(reply);
    }
}
