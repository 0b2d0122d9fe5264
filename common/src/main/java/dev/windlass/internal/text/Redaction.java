package dev.windlass.internal.text;

import java.util.regex.Pattern;

/** Removes the parts of an error message that often hold secrets, before the message is logged or sent in an alert. */
public final class Redaction {
    /** Group 1 is the scheme, group 2 the host and port, and group 3 the path, query and fragment. */
    private static final Pattern URL =
            Pattern.compile("(?<![a-zA-Z0-9])([a-zA-Z][a-zA-Z0-9+]*://)(?:[^\\s/]*@)?([^\\s/?#;\"']*)([/?#;]\\S*)?");

    /** A path without its host, as in "Cannot POST /a" and "with url: /a", or any word that has a query. */
    private static final Pattern REQUEST_TARGET = Pattern.compile(
            "(?<=\\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|(?i:url|uri):?) )/\\S*|(?<!\\S)[^\\s?]*\\?[^\\s=]*=\\S*");

    /** A JSON, HTML or XML document that the message quotes, up to the end of the line. */
    private static final Pattern DOCUMENT =
            Pattern.compile("[\"']?(?:\\[*\\{\\s*(?:\\\\?[\"']|<EOL>)|\\[\\\\?\"|<[!?]|<(?i:html)|<\\w+[ >].*</).*");

    private Redaction() {}

    /** Replaces quoted documents, and the paths and queries of URLs, with {@code #}. Credentials in URLs are dropped. */
    public static String redactLine(String line) {
        String withoutDocuments = DOCUMENT.matcher(line).replaceAll("#");
        String withoutUrls = URL.matcher(withoutDocuments).replaceAll(url -> url.group(3) == null ? "$1$2" : "$1$2/#");
        return REQUEST_TARGET.matcher(withoutUrls).replaceAll("#");
    }
}
