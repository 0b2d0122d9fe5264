package dev.windlass.worker.loop.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free queue of tasks that any thread fills and only the loop empties. Closing is a change of the tail, as
 * adding is, so no task is accepted by an inbox that has closed as empty.
 */
final class Inbox {
    private static final Node CLOSED = new Node(null);

    private Node head = new Node(null);
    private final AtomicReference<Node> tail = new AtomicReference<>(head);
    private @Nullable Node marked;
    private long markedAt;

    private static final class Node {
        static final AtomicReferenceFieldUpdater<Node, Node> NEXT =
                AtomicReferenceFieldUpdater.newUpdater(Node.class, Node.class, "next");

        @Nullable
        Runnable task;

        volatile @Nullable Node next;

        Node(@Nullable Runnable task) {
            this.task = task;
        }
    }

    /** Adds a task from any thread, unless the inbox is closed. */
    boolean offer(Runnable task) {
        var node = new Node(task);
        for (Node last = last(); last != CLOSED; last = last()) {
            if (tail.compareAndSet(last, node)) {
                Node.NEXT.lazySet(last, node);
                return true;
            }
        }
        return false;
    }

    /** The next task. There is none for an instant, even when not empty, while its sender is linking it in. */
    @Nullable
    Runnable poll() {
        Node next = head.next;
        if (next == null) {
            return null;
        }
        // A spent node that has reached the old generation would otherwise keep every later one alive.
        Node.NEXT.lazySet(head, null);
        head = next;
        if (next == marked) {
            marked = null;
        }
        Runnable task = next.task;
        next.task = null;
        return task;
    }

    /** A time since which the next task has been waiting. Marking one task at a time spares senders the clock. */
    long waitingSince(long now) {
        if (marked == null) {
            marked = isEmpty() ? null : last();
            markedAt = now;
        }
        return markedAt;
    }

    boolean isEmpty() {
        return last() == head;
    }

    boolean isLinking() {
        return !isEmpty() && head.next == null;
    }

    boolean closeIfEmpty() {
        return tail.compareAndSet(head, CLOSED);
    }

    /** Refuses further tasks, from any thread. */
    void close() {
        tail.set(CLOSED);
    }

    /** Lets go of the tasks that a closed inbox still holds. */
    void clear() {
        head = CLOSED;
        marked = null;
    }

    private Node last() {
        return Objects.requireNonNull(tail.get());
    }
}
