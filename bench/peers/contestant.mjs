// The "peers" suite on a Node queue. Mirrors WindlassContestant.java; Request.java defines the requests.
import { Agent, createServer, request as requestHttp } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { BATCH_SIZE, callConcurrently, createSizedPayload, createWelcome, enqueueInBatches } from "./producers.mjs";
import { getSecondsSince, libraryName, serveRequests, serverUrl } from "./protocol.mjs";
import { QUEUE, openLibrary } from "./queues.mjs";

const COLD_RUN_MILLIS = 3000;
const MAX_BATCH_BYTES = 8 << 20;
const OPTIONS_BY_SHAPE = {
  PLAIN: () => ({}),
  DELAYED: () => ({ delay: 100 }),
  RETRIED: () => ({ attempts: 2 }),
  PRIORITIES: (n) => ({ priority: 1 + ((n * 7) % 11) }),
};

const library = await openLibrary(libraryName, serverUrl);
const agent = new Agent({ keepAlive: true });

function postJson(url, payload) {
  return new Promise((resolve, reject) => {
    const headers = { "content-type": "application/json" };
    requestHttp(url, { method: "POST", agent, headers }, (response) => response.on("end", resolve).resume())
      .on("error", reject)
      .end(JSON.stringify(payload));
  });
}

function enqueueInBulk({ jobCount, shape, variation: { queueCount, payloadBytes } }) {
  const sizedPayload = payloadBytes > 0 ? createSizedPayload(payloadBytes) : undefined;
  const createJob = (n) => ({
    queue: n % queueCount === 0 ? QUEUE : `${QUEUE}-${n % queueCount}`,
    payload: sizedPayload ?? createWelcome(n),
    ...OPTIONS_BY_SHAPE[shape](n),
  });
  return enqueueInBatches(jobCount, Math.min(BATCH_SIZE, Math.floor(MAX_BATCH_BYTES / payloadBytes)), createJob, library.addAll);
}

const enqueueSingly = ({ jobCount }) => callConcurrently(jobCount, (n) => library.add({ queue: QUEUE, payload: createWelcome(n) }));

// Stops at the last job or when `timeout` resolves. The result's seconds exclude the worker's shutdown.
async function runJobs({ jobCount, concurrency, shape, url }, timeout = new Promise(() => {})) {
  const startMillis = performance.now();
  const completion = Promise.withResolvers();
  let runCount = 0;
  const stopWorker = await library.startWorker({ concurrency, hasDelays: shape === "DELAYED" }, async (payload, isFirstAttempt) => {
    if (shape === "RETRIED" && isFirstAttempt) throw new Error("the first attempt fails");
    if (url) await postJson(url, payload);
    if (++runCount === jobCount) completion.resolve();
  });
  await Promise.race([completion.promise, timeout]);
  const result = { runCount, seconds: getSecondsSince(startMillis) };
  await stopWorker();
  return result;
}

async function runCold(request) {
  const { runCount, seconds } = await runJobs(request, sleep(COLD_RUN_MILLIS));
  return runCount / seconds;
}

async function measureLateness({ jobCount, concurrency, delayMillis, shape }) {
  const samples = [];
  const handle = async ({ dueMillis }) => void samples.push(performance.now() - dueMillis);
  const stopWorker = await library.startWorker({ concurrency, hasDelays: delayMillis > 0 }, handle);
  await sleep(300);
  for (let index = 0; index < jobCount; index++) {
    await library.add({ queue: QUEUE, payload: { dueMillis: performance.now() + delayMillis }, delay: delayMillis });
    if (shape !== "UNPACED") await sleep(5);
  }
  while (samples.length < jobCount) await sleep(20);
  await stopWorker();
  return samples.sort((a, b) => a - b)[Math.floor(jobCount * 0.99)];
}

// What a team would write to put an enqueue endpoint in front of the queue.
async function startApi() {
  const server = createServer((request, response) => {
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", async () => {
      const { id } = await library.add({ queue: QUEUE, payload: JSON.parse(Buffer.concat(chunks)).payload });
      response.writeHead(202, { "content-type": "application/json" }).end(JSON.stringify({ id }));
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server.address().port;
}

await serveRequests({
  ENQUEUE_BULK: enqueueInBulk,
  ENQUEUE_SINGLY: enqueueSingly,
  RUN: async (request) => (await runJobs(request)).seconds,
  RUN_COLD: runCold,
  ENQUEUE_AND_RUN: async (request) => (await Promise.all([runJobs(request), enqueueSingly(request)]))[0].seconds,
  MEASURE_LATENESS: measureLateness,
  SERVE: startApi,
});
