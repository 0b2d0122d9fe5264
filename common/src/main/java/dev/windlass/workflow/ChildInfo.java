package dev.windlass.workflow;

/**
 * One child, as its parent has recorded it. The child itself may have left its queue's history.
 *
 * @param name the name under which the parent spawned the child or its batch
 */
public record ChildInfo(String id, String name, ChildState state) {}
