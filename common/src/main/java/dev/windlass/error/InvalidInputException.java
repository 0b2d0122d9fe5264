package dev.windlass.error;

/** Input that cannot be used as it stands. Nothing was written. */
public sealed class InvalidInputException extends WindlassException permits TooLargeException, KeyReusedException {
    private final String field;
    private final String problem;

    /**
     * Reports a problem at one place in the input.
     *
     * @param field a path such as {@code backoff.initial}, or empty for the input as a whole
     * @param problem what was expected and what came
     */
    public InvalidInputException(String field, String problem) {
        super(field.isEmpty() ? problem : field + ": " + problem, null);
        this.field = field;
        this.problem = problem;
    }

    public String field() {
        return field;
    }

    public String problem() {
        return problem;
    }

    /** The same problem, seen from the object or list that holds the field. */
    public InvalidInputException under(String parent) {
        return new InvalidInputException(pathUnder(parent), problem);
    }

    final String pathUnder(String parent) {
        return parent.isEmpty() || field.isEmpty() || field.startsWith("[") ? parent + field : parent + "." + field;
    }
}
