// The Node example as a pull worker of the fault run.
// Usage: node pull-worker.mjs API_URL
import { setTimeout as sleep } from "node:timers/promises";
import { startWorker } from "../../examples/pull/worker.mjs";
import { recordStart } from "./journal.mjs";

const QUEUE = "pulled";

async function handler({ id, payload }) {
  const recordEnd = recordStart(QUEUE, payload.n, id);
  await sleep(300);
  recordEnd("SUCCEEDED");
}

// The lease is that of the Java workers.
const worker = startWorker({ url: process.argv[2], queue: QUEUE, handler, leaseMs: 15_000 });
process.once("SIGTERM", worker.stop);
console.log(`Worker ${process.pid} runs ${QUEUE}`);
await worker.stopped;
