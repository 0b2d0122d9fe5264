/** The JSON protocol of Amazon SQS, on enqueues and the pull mechanism. */
@NullMarked
package dev.windlass.api.sqs;

import org.jspecify.annotations.NullMarked;
