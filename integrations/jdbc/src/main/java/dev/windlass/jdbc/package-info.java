/** Joins jobs to PostgreSQL transactions: the outbox for code that enqueues, and the inbox for handlers. */
@NullMarked
package dev.windlass.jdbc;

import org.jspecify.annotations.NullMarked;
