// Node queues behind one interface. Each peer has its fastest settings.
// A job is {queue, payload, delay, attempts, priority}. startWorker resolves to a function that stops the worker.
import BeeQueue from "bee-queue";
import { Queue, Worker } from "bullmq";
import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { Redis } from "ioredis";
import { startWorker as startPullWorker } from "../../examples/pull/worker.mjs";

export const QUEUE = "bench";

// BullMQ keeps the last 10,000 finished jobs, as Windlass does.
export const BULLMQ_JOB_OPTIONS = { removeOnComplete: 10000 };

// Bee-Queue cannot cap its history, so it keeps none, and its events are off.
export const BEE_QUEUE_SETTINGS = { getEvents: false, sendEvents: false, storeJobs: false, removeOnSuccess: true };

// The local queue and the batched completions that Graphile Worker's performance guide recommends. It keeps no history.
export const createGraphileOptions = (connectionString, workerSettings) => ({
  logger: new Logger(() => () => {}),
  noHandleSignals: true,
  crontab: "",
  preset: {
    worker: { connectionString, localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0, ...workerSettings },
  },
});

export const parseAddress = (url) => ({ host: new URL(url).hostname, port: Number(new URL(url).port) });

const addByQueue = (jobs, addAll) =>
  Promise.all(Array.from(Map.groupBy(jobs, (job) => job.queue), ([queue, group]) => addAll(queue, group)));

function openBullMq(url) {
  const connection = new Redis(parseAddress(url));
  const queues = new Map();
  const getQueue = (name) => queues.getOrInsertComputed(name, () => new Queue(name, { connection, defaultJobOptions: BULLMQ_JOB_OPTIONS }));
  const toBulkJob = ({ queue, payload, ...opts }) => ({ name: "job", data: payload, opts });
  return {
    add: ({ queue, payload, ...options }) => getQueue(queue).add("job", payload, options),
    addAll: (jobs) => addByQueue(jobs, (queue, group) => getQueue(queue).addBulk(group.map(toBulkJob))),
    async startWorker({ concurrency }, handle) {
      const worker = new Worker(QUEUE, (job) => handle(job.data, job.attemptsMade === 0), { connection: parseAddress(url), concurrency });
      return () => worker.close();
    },
  };
}

async function openBeeQueue(url) {
  const settings = { ...BEE_QUEUE_SETTINGS, redis: parseAddress(url) };
  const { client } = await new BeeQueue("connection", { ...settings, isWorker: false }).ready();
  client.setMaxListeners(0);
  const queues = new Map();
  const getQueue = (name) => queues.getOrInsertComputed(name, () => new BeeQueue(name, { ...settings, redis: client, isWorker: false }));
  const createJob = ({ queue, payload, delay, attempts }) => {
    const job = getQueue(queue).createJob(payload);
    if (delay) job.delayUntil(Date.now() + delay);
    return attempts ? job.retries(attempts - 1) : job;
  };
  return {
    add: (job) => createJob(job).save(),
    addAll: (jobs) => addByQueue(jobs, (queue, group) => getQueue(queue).saveAll(group.map(createJob))),
    async startWorker({ concurrency, hasDelays }, handle) {
      const worker = new BeeQueue(QUEUE, { ...settings, activateDelayedJobs: hasDelays, delayedDebounce: 0 });
      worker.process(concurrency, (job) => handle(job.data, job.options.retries > 0));
      return () => worker.close();
    },
  };
}

// A task identifier is the equivalent of a queue: Graphile Worker's named queues run one job at a time.
async function openGraphileWorker(url) {
  const utils = await makeWorkerUtils(createGraphileOptions(url));
  await utils.migrate();
  const getOptions = ({ delay, priority }) => ({ priority, runAt: delay && new Date(Date.now() + delay) });
  return {
    add: (job) => utils.addJob(job.queue, job.payload, getOptions(job)),
    addAll: (jobs) => utils.addJobs(jobs.map((job) => ({ identifier: job.queue, payload: job.payload, ...getOptions(job) }))),
    async startWorker({ concurrency, hasDelays }, handle) {
      const options = createGraphileOptions(url, { concurrentJobs: concurrency, ...(hasDelays && { pollInterval: 10 }) });
      const runner = await run({ ...options, taskList: { [QUEUE]: (payload) => handle(payload, false) } });
      return () => runner.stop();
    },
  };
}

// Only the worker's side, since the process that serves the API enqueues.
const openPullExample = (url) => ({
  startWorker: async ({ concurrency }, handle) =>
    startPullWorker({ url, queue: QUEUE, concurrency, handler: (job) => handle(job.payload, job.attempt === 1) }).stop,
});

export const openLibrary = (name, url) =>
  ({ BULLMQ: openBullMq, BEE_QUEUE: openBeeQueue, GRAPHILE_WORKER: openGraphileWorker, WINDLASS: openPullExample })[name](url);
