/** The benchmark of the SQS protocol, beside ElasticMQ. */
@NullMarked
package dev.windlass.bench.sqs;

import org.jspecify.annotations.NullMarked;
