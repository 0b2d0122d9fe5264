package dev.windlass.error;

/** An idempotency key that already stands for a job with other content. */
public final class KeyReusedException extends InvalidInputException {
    public KeyReusedException(String field, String problem) {
        super(field, problem);
    }

    @Override
    public KeyReusedException under(String parent) {
        return new KeyReusedException(pathUnder(parent), problem());
    }
}
