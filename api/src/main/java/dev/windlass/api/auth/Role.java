package dev.windlass.api.auth;

import dev.windlass.internal.json.JsonField;

/** What a token is for. {@code admin} includes the other roles, and none of those includes another. */
public enum Role {
    ENQUEUE,
    READ,
    WORK,
    ADMIN;

    boolean includes(Role other) {
        return this == ADMIN || this == other;
    }

    @Override
    public String toString() {
        return JsonField.word(this);
    }
}
