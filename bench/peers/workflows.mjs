// The "workflows" suite on BullMQ and DBOS. Mirrors WorkflowContestant.java; WorkflowRequest.java defines the requests.
import { DBOS } from "@dbos-inc/dbos-sdk";
import { FlowProducer, Worker } from "bullmq";
import { callConcurrently, createWelcome } from "./producers.mjs";
import { getSecondsSince, libraryName, serveRequests, serverUrl } from "./protocol.mjs";
import { BULLMQ_JOB_OPTIONS, QUEUE, parseAddress } from "./queues.mjs";

const CONCURRENCY = 100;
const CHAIN_LENGTH = 4;

let remainingCount;
let completion;

function onParentEnd() {
  if (--remainingCount === 0) completion.resolve();
}

// Returns the seconds from the call of `start` until `parentCount` parents have ended.
async function timeParents(parentCount, start) {
  remainingCount = parentCount;
  completion = Promise.withResolvers();
  const startMillis = performance.now();
  await start();
  await completion.promise;
  return getSecondsSince(startMillis);
}

function createBullMqOperations() {
  const connection = parseAddress(serverUrl);
  const flows = new FlowProducer({ connection });
  const createJob = (name, n, children) => ({ name, queueName: QUEUE, data: createWelcome(n), opts: BULLMQ_JOB_OPTIONS, children });
  const createChain = (name, n, length) => createJob(name, n, length > 1 ? [createChain("child", n, length - 1)] : undefined);
  const addBatch = (count) => flows.add(createJob("parent", 0, Array.from({ length: count }, (_, n) => createJob("child", n))));

  async function timeWithWorker(parentCount, enqueue) {
    const worker = new Worker(QUEUE, async ({ name }) => void (name === "parent" && onParentEnd()), { connection, concurrency: CONCURRENCY });
    const seconds = await timeParents(parentCount, enqueue);
    await worker.close();
    return seconds;
  }

  return {
    RUN_CHILDREN: ({ count }) => addBatch(count).then(() => timeWithWorker(1, () => {})),
    CREATE_AND_RUN_CHILDREN: ({ count }) => timeWithWorker(1, () => addBatch(count)),
    RUN_DECLARED_CHAINS: ({ count }) =>
      timeWithWorker(count, () => callConcurrently(count, (n) => flows.add(createChain("parent", n, CHAIN_LENGTH)))),
  };
}

// A chain is one queued workflow of four steps, which is cheaper for DBOS than four workflows.
async function createDbosOperations() {
  const enqueue = (workflow, argument) => DBOS.startWorkflow(workflow, { queueName: QUEUE })(argument);
  const child = DBOS.registerWorkflow(async () => {}, { name: "child" });
  const batch = DBOS.registerWorkflow(
    async (count) => {
      const handles = await Promise.all(Array.from({ length: count }, (_, n) => enqueue(child, createWelcome(n))));
      await DBOS.waitAll(handles, { pollingIntervalMs: 50 });
      onParentEnd();
    },
    { name: "batch" },
  );
  const chain = DBOS.registerWorkflow(
    async () => {
      for (let index = 0; index < CHAIN_LENGTH; index++) await DBOS.runStep(async () => {}, { name: `step-${index}` });
      onParentEnd();
    },
    { name: "chain" },
  );
  const url = new URL(serverUrl);
  url.username = url.searchParams.get("user");
  url.password = url.searchParams.get("password");
  // Without a Conductor key or an OTLP endpoint, DBOS connects only to its database.
  DBOS.setConfig({ name: "bench", systemDatabaseUrl: url.href, enableOTLP: false, logLevel: "error" });
  await DBOS.launch();
  await DBOS.registerQueue(QUEUE, { workerConcurrency: CONCURRENCY, minPollingIntervalMs: 10 });

  // The harness truncates the tables after the response, so the last workflows must have stored their outcome.
  async function timeAndDrain(parentCount, start) {
    const seconds = await timeParents(parentCount, start);
    while ((await DBOS.listWorkflows({ status: "PENDING", limit: 1 })).length > 0);
    return seconds;
  }

  return {
    CREATE_AND_RUN_CHILDREN: ({ count }) => timeAndDrain(1, () => DBOS.startWorkflow(batch)(count)),
    RUN_DECLARED_CHAINS: ({ count }) => timeAndDrain(count, () => callConcurrently(count, (n) => enqueue(chain, createWelcome(n)))),
  };
}

await serveRequests(await { BULLMQ: createBullMqOperations, DBOS: createDbosOperations }[libraryName]());
