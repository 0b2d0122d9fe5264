package dev.windlass.internal.redis;

/** Which of a node's connections a call uses, so that one kind of call cannot delay another. */
public enum ConnectionRole {
    /** Writes that count only once a replica has them. Waiting for one blocks the connection. */
    DURABLE,
    /** Claims, reads and other writes. */
    WORK,
    /** Renewals of leases and locks, which must never queue behind a large reply. */
    LEASE
}
