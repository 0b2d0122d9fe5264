package dev.windlass.internal.redis;

import dev.windlass.internal.util.Futures;
import io.lettuce.core.RedisCommandExecutionException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Why a call got no usable response, and how to recover. It keeps no cause, because a cause may quote a secret. */
final class RedisCallException extends RuntimeException {
    enum RecoveryAction {
        /** Send the call again. */
        RETRY,
        /** Look up the server again, and then retry. */
        REDISCOVER,
        /** As {@link #REDISCOVER}, and close every connection to this server. */
        RECONNECT,
        /** Send the call to the address in the message. */
        REDIRECT,
        /** Retry with the flag that lets a script run when Redis is out of memory. */
        RETRY_ALLOW_OOM,
        /** The server is a proxy in front of shards, so send each queue's request in a call of its own. */
        SPLIT_BY_SLOT,
        /** Fail until someone changes a setting. The message follows the words "Redis at ADDRESS". */
        NONE
    }

    static final String LOGIN_REJECTED = "refused the user name or password; check the URL";
    static final String IS_REPLICA = "it is a replica, and Windlass needs the primary";

    /** The codes of {@code call.reject}, which a script uses only before its first write. */
    private static final Set<String> REJECTION_CODES = Set.of("FORMAT", "LATE", "OOM", "STALE");

    private final RecoveryAction recoveryAction;

    RedisCallException(RecoveryAction recoveryAction, String message) {
        super(message, null, false, false);
        this.recoveryAction = recoveryAction;
    }

    static RedisCallException transientError(String message) {
        return new RedisCallException(RecoveryAction.RETRY, message);
    }

    static RedisCallException permanentError(String message) {
        return new RedisCallException(RecoveryAction.NONE, message);
    }

    static RedisCallException of(Throwable error) {
        Throwable root = Futures.root(error);
        if (root instanceof RedisCallException known) {
            return known;
        }
        String message = Objects.requireNonNullElse(root.getMessage(), "the connection was lost");
        if (root instanceof RedisCommandExecutionException) {
            // Redis repeats the arguments of a command that it does not know.
            return ofErrorReply(message.split(", with args", 2)[0]);
        }
        if (isCertificateError(error)) {
            return permanentError(
                    "has a certificate that is not trusted (" + message + "); it must be for that host name,"
                            + " and a private authority goes in the URL, as ?ca=/path/ca.pem");
        }
        return new RedisCallException(
                RecoveryAction.REDISCOVER,
                root instanceof UnknownHostException ? "its name is unknown (" + message + ")" : message);
    }

    static RedisCallException ofErrorReply(String reply) {
        return switch (getFirstWord(reply)) {
            case "MOVED" ->
                new RedisCallException(RecoveryAction.REDIRECT, reply.substring(reply.lastIndexOf(' ') + 1));
            case "OOM" ->
                new RedisCallException(
                        RecoveryAction.RETRY_ALLOW_OOM, "is full; raise its maxmemory, or let the queues drain");
            // A script declares a key that does not exist, so the importing node would reject it too.
            case "TRYAGAIN", "ASK" -> transientError("the slot is being moved to another node");
            case "LOADING", "BUSY", "NOREPLICAS", "MISCONF" -> transientError(reply);
            case "CLUSTERDOWN" -> new RedisCallException(RecoveryAction.REDISCOVER, reply);
            case "READONLY", "MASTERDOWN", "UNBLOCKED" -> new RedisCallException(RecoveryAction.RECONNECT, IS_REPLICA);
            // Either this process was paused, or its estimate of Redis's clock is wrong. A new connection resets the
            // estimate.
            case "LATE" -> new RedisCallException(RecoveryAction.RECONNECT, reply.split(" script: ", 2)[0]);
            // The connection had authenticated, so its token has expired. Connector handles a rejected login.
            case "NOAUTH", "WRONGPASS" -> new RedisCallException(RecoveryAction.RECONNECT, "the login has expired");
            case "NOPERM" -> AclCheck.createError(reply);
            case "FORMAT" ->
                permanentError("holds a store of format " + reply.split(" ", 3)[1]
                        + ", and this release knows formats up to " + RedisKeys.FORMAT + "; upgrade Windlass");
            default -> ofGenericError(reply);
        };
    }

    private static RedisCallException ofGenericError(String reply) {
        if (reply.startsWith("ERR WAIT cannot be used with replica")) {
            return new RedisCallException(RecoveryAction.RECONNECT, IS_REPLICA);
        }
        if (reply.startsWith("ERR max number of clients")) {
            return transientError(reply);
        }
        // Some proxies send the code after ERR.
        RecoveryAction action = reply.contains("CROSSSLOT") ? RecoveryAction.SPLIT_BY_SLOT : RecoveryAction.NONE;
        return new RedisCallException(action, "refused the call: " + reply);
    }

    /** The first word of an error that Redis replied with, or an empty string if there was no reply. */
    static String getErrorCode(Throwable error) {
        return Futures.root(error) instanceof RedisCommandExecutionException reply
                ? getFirstWord(String.valueOf(reply.getMessage()))
                : "";
    }

    /** True if there was no reply, or the script failed while it ran: Redis does not roll back a script's writes. */
    static boolean mayHaveWritten(Throwable error) {
        return !(Futures.root(error) instanceof RedisCommandExecutionException reply)
                || (String.valueOf(reply.getMessage()).contains("user_script")
                        && !isRejection(String.valueOf(reply.getMessage())));
    }

    static boolean isCertificateError(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .anyMatch(CertificateException.class::isInstance);
    }

    static boolean isAuthenticationError(Throwable error) {
        return Set.of("NOAUTH", "WRONGPASS").contains(getErrorCode(error));
    }

    boolean isLoginRejected() {
        return getMessage().equals(LOGIN_REJECTED);
    }

    static boolean isRejection(String reply) {
        return REJECTION_CODES.contains(getFirstWord(reply));
    }

    private static String getFirstWord(String reply) {
        return reply.split(" ", 2)[0];
    }

    RecoveryAction recoveryAction() {
        return recoveryAction;
    }

    /** The error as a sentence about a server. */
    String describeAt(String server) {
        return switch (recoveryAction) {
            case NONE, RETRY_ALLOW_OOM, SPLIT_BY_SLOT -> server + " " + getMessage();
            case RETRY, REDISCOVER, RECONNECT, REDIRECT -> server + " is unavailable: " + getMessage();
        };
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
