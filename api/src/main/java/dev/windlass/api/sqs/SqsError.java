package dev.windlass.api.sqs;

/** The errors of the SQS API model, and the errors common to AWS services, that Windlass returns. */
enum SqsError {
    ACCESS_DENIED("AccessDenied", 403),
    BATCH_ENTRY_IDS_NOT_DISTINCT("BatchEntryIdsNotDistinct", "AWS.SimpleQueueService.BatchEntryIdsNotDistinct", 400),
    BATCH_REQUEST_TOO_LONG("BatchRequestTooLong", "AWS.SimpleQueueService.BatchRequestTooLong", 400),
    EMPTY_BATCH_REQUEST("EmptyBatchRequest", "AWS.SimpleQueueService.EmptyBatchRequest", 400),
    INCOMPLETE_SIGNATURE("IncompleteSignature", 400),
    INTERNAL_FAILURE("InternalFailure", 500),
    INVALID_ATTRIBUTE_NAME("InvalidAttributeName", 400),
    INVALID_ATTRIBUTE_VALUE("InvalidAttributeValue", 400),
    INVALID_BATCH_ENTRY_ID("InvalidBatchEntryId", "AWS.SimpleQueueService.InvalidBatchEntryId", 400),
    INVALID_MESSAGE_CONTENTS("InvalidMessageContents", 400),
    INVALID_PARAMETER_VALUE("InvalidParameterValue", 400),
    MESSAGE_NOT_INFLIGHT("MessageNotInflight", "AWS.SimpleQueueService.MessageNotInflight", 400),
    MISSING_PARAMETER("MissingParameter", 400),
    QUEUE_DOES_NOT_EXIST("QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue", 400),
    QUEUE_NAME_EXISTS("QueueNameExists", "QueueAlreadyExists", 400),
    RECEIPT_HANDLE_IS_INVALID("ReceiptHandleIsInvalid", 404),
    REQUEST_EXPIRED("RequestExpired", 400),
    REQUEST_THROTTLED("RequestThrottled", 403),
    SERVICE_UNAVAILABLE("ServiceUnavailable", 503),
    SIGNATURE_DOES_NOT_MATCH("SignatureDoesNotMatch", 403),
    TOO_MANY_ENTRIES_IN_BATCH_REQUEST(
            "TooManyEntriesInBatchRequest", "AWS.SimpleQueueService.TooManyEntriesInBatchRequest", 400),
    UNSUPPORTED_OPERATION("UnsupportedOperation", "AWS.SimpleQueueService.UnsupportedOperation", 400);

    /** The name of the error's shape, from which an SDK chooses its exception class. */
    final String shapeName;

    /** The error's code in the older XML protocol, which SDKs still report to applications. */
    final String queryCode;

    final int status;

    SqsError(String shapeName, int status) {
        this(shapeName, shapeName, status);
    }

    SqsError(String shapeName, String queryCode, int status) {
        this.shapeName = shapeName;
        this.queryCode = queryCode;
        this.status = status;
    }

    boolean isSenderFault() {
        return status < 500;
    }
}
