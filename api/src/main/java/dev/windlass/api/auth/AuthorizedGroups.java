package dev.windlass.api.auth;

import dev.windlass.queue.GroupInfo;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import java.util.List;
import java.util.SortedMap;

/** The operations of {@link Groups}, limited to the permitted queues. */
public final class AuthorizedGroups {
    private final Groups groups;
    private final QueuePermission permission;

    AuthorizedGroups(Groups groups, QueuePermission permission) {
        this.groups = groups;
        this.permission = permission;
    }

    public GroupInfo get(String queue, String group) {
        return groups.get(permission.checkQueue(queue), group);
    }

    public List<GroupInfo> listBusiest(String queue, int limit) {
        return groups.listBusiest(permission.checkQueue(queue), limit);
    }

    public List<GroupInfo> listOpenCircuits(String queue, int limit) {
        return groups.listOpenCircuits(permission.checkQueue(queue), limit);
    }

    public SortedMap<String, GroupSettings> listSettings(String queue) {
        return groups.listSettings(permission.checkQueue(queue));
    }

    public GroupInfo update(String queue, String group, GroupSettings settings) {
        return groups.update(permission.checkQueue(queue), group, settings);
    }

    public GroupInfo pause(String queue, String group) {
        return groups.pause(permission.checkQueue(queue), group);
    }

    public GroupInfo resume(String queue, String group) {
        return groups.resume(permission.checkQueue(queue), group);
    }
}
