package dev.windlass.cli.admin.crontab;

import java.util.regex.Pattern;

/** Recognizes variables that hold a credential, which must not be copied into a file that gets committed. */
final class SecretVariables {
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i).*(PASSWORD|PASSWD|PASSPHRASE|(\\b|_)PASS(\\b|_)|_PWD|_PW\\b|SECRET|TOKEN|CREDENTIAL|KEY\\b).*");
    private static final Pattern PATH_NAME = Pattern.compile("(?i).*(FILE|PATH|DIR)");
    private static final Pattern URL_PASSWORD = Pattern.compile("(?i)://[^/:@\\s]*+:[^@\\s]++@|[?&;]password=");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\b(\\w++)\\s*+=\\s*+(\\S*+)");

    private SecretVariables() {}

    static boolean isSecret(String name, String value) {
        boolean hasSecretName =
                SECRET_NAME.matcher(name).matches() && !PATH_NAME.matcher(name).matches();
        return (hasSecretName && !value.isEmpty())
                || URL_PASSWORD.matcher(value).find();
    }

    static boolean containsSecret(String line) {
        return ASSIGNMENT.matcher(line).results().anyMatch(match -> isSecret(match.group(1), match.group(2)));
    }
}
