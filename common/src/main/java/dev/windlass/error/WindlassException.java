package dev.windlass.error;

import org.jspecify.annotations.Nullable;

/** A call that Windlass refused or could not complete. The message says what was wrong and what to do. */
public abstract sealed class WindlassException extends RuntimeException
        permits InvalidInputException,
                NotFoundException,
                ConflictException,
                QueueFullException,
                StorageException,
                PartialBatchException {

    WindlassException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
