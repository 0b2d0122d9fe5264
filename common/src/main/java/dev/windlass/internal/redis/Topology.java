package dev.windlass.internal.redis;

/** Which keys one script call can use. */
enum Topology {
    /** No connection has been opened yet. */
    UNKNOWN,
    /** A standalone server or a Sentinel primary: any keys. */
    SINGLE_NODE,
    /** Redis Cluster: the keys of one slot. */
    CLUSTER,
    /** A proxy that reports a standalone server, and rejects a call with the keys of several slots. */
    SHARDED_PROXY
}
