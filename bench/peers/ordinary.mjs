// The "ordinary work" suite on a Node queue. Mirrors OrdinaryWorkContestant.java; Workload.java defines the requests.
import { setTimeout as sleep } from "node:timers/promises";
import BeeQueue from "bee-queue";
import { FlowProducer, Queue, Worker } from "bullmq";
import { run } from "graphile-worker";
import { Redis } from "ioredis";
import { callConcurrently } from "./producers.mjs";
import { libraryName, serveRequests, serverUrl } from "./protocol.mjs";
import { BEE_QUEUE_SETTINGS, BULLMQ_JOB_OPTIONS, createGraphileOptions, parseAddress } from "./queues.mjs";

// Windlass's default. The default of each peer is 1.
const CONCURRENCY = 100;
const DESCRIPTION = "x".repeat(430);
const address = parseAddress(serverUrl);

// All queues share one command connection, which is cheaper for Redis than the default of one per queue.
async function startBullMq(queueNames, onJobEnd, { kind }) {
  const connection = new Redis({ ...address, maxRetriesPerRequest: null });
  const queues = queueNames.map((name) => new Queue(name, { connection, defaultJobOptions: BULLMQ_JOB_OPTIONS }));
  const flows = new FlowProducer({ connection });
  const handle = async ({ name, data }) => (name === "step" ? "done" : onJobEnd(data));
  const workers = queueNames.map((name) => new Worker(name, handle, { connection, concurrency: CONCURRENCY }));
  await Promise.all([...queues, ...workers, flows].map((client) => client.waitUntilReady()));

  // Only the parent carries the payload and the key.
  const createSteps = (queueName, depth) =>
    depth === 0 ? [] : [{ name: "step", queueName, opts: BULLMQ_JOB_OPTIONS, children: createSteps(queueName, depth - 1) }];
  const addChain = (index, data, jobId) => {
    const queueName = queueNames[index];
    return flows.add({ name: "job", queueName, data, opts: { ...BULLMQ_JOB_OPTIONS, jobId }, children: createSteps(queueName, 3) });
  };
  return {
    enqueue: kind === "STEPS" ? addChain : (index, data, jobId) => queues[index].add("job", data, { jobId }),
    async close() {
      await Promise.all([...workers, ...queues, flows].map((client) => client.close()));
      await connection.quit();
    },
  };
}

// Bee-Queue stores no result, and deduplicates an id only until its job ends.
async function startBeeQueue(queueNames, onJobEnd) {
  const connectionOwner = await new BeeQueue("connection", { ...BEE_QUEUE_SETTINGS, redis: address, isWorker: false }).ready();
  connectionOwner.client.setMaxListeners(0);
  const queues = queueNames.map((name) => new BeeQueue(name, { ...BEE_QUEUE_SETTINGS, redis: connectionOwner.client }));
  queues.forEach((queue) => queue.process(CONCURRENCY, async ({ data }) => onJobEnd(data)));
  await Promise.all(queues.map((queue) => queue.ready()));
  return {
    enqueue: (index, data, jobId) => queues[index].createJob(data).setId(jobId).save(),
    async close() {
      await Promise.all(queues.map((queue) => queue.close()));
      await connectionOwner.close();
    },
  };
}

// Graphile Worker stores no result, and deduplicates a key only until its job ends. A task identifier stands for a queue.
async function startGraphileWorker(queueNames, onJobEnd) {
  const taskList = Object.fromEntries(queueNames.map((name) => [name, (payload) => void onJobEnd(payload)]));
  const runner = await run({ ...createGraphileOptions(serverUrl, { concurrentJobs: CONCURRENCY }), taskList });
  return {
    enqueue: (index, payload, jobKey) => runner.addJob(queueNames[index], payload, { jobKey, jobKeyMode: "unsafe_dedupe" }),
    close: () => runner.stop(),
  };
}

function getQueueIndex(sequence, { queueCount, skewed }) {
  return skewed ? Math.floor((queueCount + 1) ** ((sequence * 0.6180339887498949) % 1)) - 1 : sequence % queueCount;
}

let system;
let nextSequence = 0;
let remainingCount;
let completion;

function onJobEnd({ orderId }) {
  if (--remainingCount === 0) completion.resolve();
  return { orderId, status: "paid" };
}

function enqueueNext(workload) {
  const orderId = nextSequence++;
  const payload = { orderId, email: `user${orderId}@example.com`, description: DESCRIPTION };
  return system.enqueue(getQueueIndex(orderId, workload), payload, `order-${orderId}`);
}

const enqueueConcurrently = (workload) => callConcurrently(workload.jobCount, () => enqueueNext(workload));

async function enqueueAtFixedRate(workload) {
  const started = performance.now();
  for (let index = 0; index < workload.jobCount; index++) {
    await sleep(Math.max(0, started + (index * 1000) / workload.jobsPerSecond - performance.now()));
    await enqueueNext(workload);
  }
}

await serveRequests({
  async START(workload) {
    const queueNames = Array.from({ length: workload.queueCount }, (_, index) => `orders-${index}`);
    const start = { BULLMQ: startBullMq, BEE_QUEUE: startBeeQueue, GRAPHILE_WORKER: startGraphileWorker }[libraryName];
    system = await start(queueNames, onJobEnd, workload);
  },
  async RUN(workload) {
    remainingCount = workload.jobCount;
    completion = Promise.withResolvers();
    await (workload.jobsPerSecond > 0 ? enqueueAtFixedRate : enqueueConcurrently)(workload);
    await completion.promise;
  },
  STOP: () => system.close(),
});
