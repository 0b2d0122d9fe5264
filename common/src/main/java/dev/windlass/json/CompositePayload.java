package dev.windlass.json;

import java.util.function.Function;

/** A payload that contains the payloads of other jobs, and writes its own JSON. It is for Windlass's own types. */
public interface CompositePayload {
    /** Returns the JSON, with each contained payload encoded by {@code payloadEncoder}. */
    JsonText toJson(Function<Object, JsonText> payloadEncoder);
}
