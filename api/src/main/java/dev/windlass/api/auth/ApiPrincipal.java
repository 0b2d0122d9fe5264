package dev.windlass.api.auth;

import dev.windlass.api.problem.Problem;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.util.Futures;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The identity behind a request: the holder of one token, with every role that the token is granted. */
public final class ApiPrincipal {
    /** A client with a missing or unknown token. */
    public static final ApiPrincipal ANONYMOUS = new ApiPrincipal(List.of(), "(no token)");

    /** Every client of a server that has no tokens. */
    static final ApiPrincipal LOCAL = new ApiPrincipal(List.of(new Grant(Role.ADMIN, Glob.ALL)), "(no token)");

    record Grant(Role role, Glob queues) {}

    private final List<Grant> grants;
    private final Map<Role, QueuePermission> permissions = new EnumMap<>(Role.class);
    private final String label;
    private final boolean session;

    /** The {@code label} identifies the principal in audit entries. */
    ApiPrincipal(List<Grant> grants, String label) {
        this(grants, label, false);
    }

    private ApiPrincipal(List<Grant> grants, String label, boolean session) {
        this.grants = grants;
        this.label = label;
        this.session = session;
        for (Role role : Role.values()) {
            List<Glob> globs = grants.stream()
                    .filter(grant -> grant.role().includes(role))
                    .map(Grant::queues)
                    .toList();
            if (!globs.isEmpty()) {
                permissions.put(role, new QueuePermission(role, globs));
            }
        }
    }

    ApiPrincipal withSession() {
        return new ApiPrincipal(grants, label, true);
    }

    public boolean isAuthenticated() {
        return !permissions.isEmpty();
    }

    /** Whether a session cookie authenticated the request. */
    public boolean hasSession() {
        return session;
    }

    /** Whether the principal has {@code role} on at least one queue. */
    public boolean hasRole(Role role) {
        return permissions.containsKey(role);
    }

    public boolean hasRole(Role role, String queue) {
        return hasRole(role) && requireRole(role).allows(queue);
    }

    /** Returns the queues on which the principal has {@code role}, or throws a 401 or 403 {@link Problem} if none. */
    public QueuePermission requireRole(Role role) {
        QueuePermission permission = permissions.get(role);
        if (permission == null) {
            throw isAuthenticated()
                    ? new Problem(403, "this call needs the role " + role + ", and the token has " + roles())
                    : createUnauthorized();
        }
        return permission;
    }

    public boolean canReadAllQueues() {
        return hasRole(Role.READ) && !requireRole(Role.READ).isRestricted();
    }

    /** Converts a failure to a response. A 404 suggests a similar name only if the principal can read all queues. */
    public Problem toProblem(Throwable failure) {
        return canReadAllQueues() && Futures.cause(failure) instanceof NotFoundException missing
                ? new Problem(404, String.valueOf(missing.getMessage()))
                : Problem.of(failure);
    }

    /** The granted roles, such as {@code enqueue+read}. */
    public String roles() {
        return formatRoles(grants);
    }

    static String formatRoles(List<Grant> grants) {
        return grants.stream().map(grant -> grant.role().toString()).distinct().collect(Collectors.joining("+"));
    }

    /** The actor of an audit entry, such as {@code http alice (admin 3fa9c1)}. */
    String formatActor(String channel) {
        return channel + " " + label;
    }

    static Problem createUnauthorized() {
        return new Problem(401, "the token is missing or not known; send \"Authorization: Bearer <secret>\"");
    }
}
