package dev.windlass.event;

import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Which queues each event type goes to. */
public interface Subscriptions {
    /** Every subscription, by type. */
    List<Subscription> list();

    /** One subscription, or a {@link NotFoundException}. */
    Subscription get(String type);

    /** As {@link #get}. The future completes on the I/O thread, so its callbacks must not block. */
    CompletableFuture<Subscription> getAsync(String type);

    /** Sends events of the type to exactly these queues. */
    Subscription set(String type, List<String> queues);

    /**
     * As {@link #set(String, List)}, if the subscription still has the {@link Subscription#version()} that was read.
     *
     * @throws ConflictException if it has been changed or deleted
     */
    Subscription set(String type, List<String> queues, String expectedVersion);

    /**
     * As {@link #set(String, List)}, for a type that has no subscription.
     *
     * @throws ConflictException if the type has one
     */
    Subscription create(String type, List<String> queues);

    /**
     * Declares a subscription at start-up. It adds the queues that its owner did not name last time and removes those that
     * the owner no longer names, so a restart undoes neither an operator's change nor another owner's declaration. A
     * declaration with no owner removes nothing.
     */
    void declare(Subscription subscription);

    /** Sends events to exactly the subscription's queues, and counts as its owner's declaration. Returns whether the queues changed. */
    boolean apply(Subscription subscription);

    /** Deletes a subscription, or throws a {@link NotFoundException}. */
    void delete(String type);

    /**
     * Deletes a subscription if it still has the {@link Subscription#version()} that was read.
     *
     * @throws ConflictException if it has been changed or deleted
     */
    void delete(String type, String expectedVersion);
}
