/** The stored form of jobs' workflow state, and the delivery of the messages that queues send to one another. */
@NullMarked
package dev.windlass.internal.store.workflow;

import org.jspecify.annotations.NullMarked;
