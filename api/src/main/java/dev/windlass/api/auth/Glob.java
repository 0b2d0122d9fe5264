package dev.windlass.api.auth;

/** A pattern of queue names, in which {@code *} stands for any run of characters. */
record Glob(String pattern) {
    static final Glob ALL = new Glob("*");

    /** Backtracks only to the latest {@code *}, so the time is at most quadratic. */
    boolean matches(String name) {
        int patternIndex = 0;
        int star = -1;
        int starEnd = 0;
        for (int i = 0; i < name.length(); ) {
            if (patternIndex < pattern.length() && pattern.charAt(patternIndex) == '*') {
                star = patternIndex++;
                starEnd = i;
            } else if (patternIndex < pattern.length() && pattern.charAt(patternIndex) == name.charAt(i)) {
                patternIndex++;
                i++;
            } else if (star >= 0) {
                patternIndex = star + 1;
                i = ++starEnd;
            } else {
                return false;
            }
        }
        while (patternIndex < pattern.length() && pattern.charAt(patternIndex) == '*') {
            patternIndex++;
        }
        return patternIndex == pattern.length();
    }
}
