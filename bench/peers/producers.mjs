// The two ways in which Node contestants enqueue. Mirrors Producers.java.
import { randomBytes } from "node:crypto";

export const BATCH_SIZE = 1000;
const IN_FLIGHT_COUNT = 64;

// Mirrors Welcome.java.
export const createWelcome = (n) => ({ userId: n, email: `user${n}@example.com`, template: "welcome-email-v2", locale: "en-GB", n });

// The text is random, so that no store can compress it.
export function createSizedPayload(byteCount) {
  const length = Math.max(0, byteCount - '{"text":""}'.length);
  return { text: randomBytes(length).toString("base64").slice(0, length) };
}

export async function enqueueInBatches(jobCount, batchSize, createJob, enqueue) {
  for (let first = 0; first < jobCount; first += batchSize) {
    await enqueue(Array.from({ length: Math.min(batchSize, jobCount - first) }, (_, index) => createJob(first + index)));
  }
}

export async function callConcurrently(callCount, call) {
  let nextIndex = 0;
  const produce = async () => {
    while (nextIndex < callCount) await call(nextIndex++);
  };
  await Promise.all(Array.from({ length: IN_FLIGHT_COUNT }, produce));
}
