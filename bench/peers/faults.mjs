// BullMQ in the fault run: an API that takes the same batches as Windlass's, or a worker that writes the same journal.
// Usage: node faults.mjs api|worker redis-sentinel://HOST:PORT,...#NAME
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue, Worker } from "bullmq";
import { recordStart } from "./journal.mjs";

const [role, url] = process.argv.slice(2);
const [addresses, name] = url.replace("redis-sentinel://", "").split("#");
const queues = ["plain", "retried", "delayed", "slow"];

// It listens for the sentinels' news of a failover, and tries again as often as Windlass does.
const connection = {
  sentinels: addresses.split(",").map((address) => ({ host: address.split(":")[0], port: Number(address.split(":")[1]) })),
  name,
  failoverDetector: true,
  maxRetriesPerRequest: null,
  retryStrategy: () => 200,
  sentinelRetryStrategy: () => 200,
};
const report = (error) => console.error(new Date(), error.message);

function api() {
  const defaultJobOptions = { attempts: 10, backoff: { type: "fixed", delay: 500 }, removeOnComplete: 10000 };
  const open = new Map(queues.map((queue) => [queue, new Queue(queue, { connection, defaultJobOptions }).on("error", report)]));
  const server = createServer(async (request, reply) => {
    try {
      const jobs = await json(request);
      const queue = open.get(request.url.split("/")[3]);
      await queue.addBulk(jobs.map(({ payload, delay }) => ({ name: "job", data: payload, opts: { delay: parseInt(delay ?? "0") } })));
      reply.writeHead(202).end("{}");
    } catch (error) {
      report(error);
      reply.writeHead(503).end('{"outcomeUnknown": true}');
    }
  });
  server.listen(0, "127.0.0.1", () => console.log(`The API listens on 127.0.0.1, port ${server.address().port}`));
}

async function worker() {
  async function handle(job) {
    const recordEnd = recordStart(job.queueName, job.data.n, job.id);
    if (job.queueName === "slow") await sleep(1000);
    const fails = job.queueName === "retried" && job.attemptsMade === 0;
    recordEnd(fails ? "FAILED" : "SUCCEEDED");
    if (fails) throw new Error("the first attempt fails");
  }
  // Windlass's lease and its patience with lost workers. BullMQ's defaults are 30 s, 30 s and 1.
  const settings = { connection, concurrency: 100, lockDuration: 15000, stalledInterval: 1500, maxStalledCount: 4 };
  await Promise.all(queues.map((queue) => new Worker(queue, handle, settings).on("error", report).waitUntilReady()));
  console.log(`Worker ${process.pid} runs ${queues.join(", ")}`);
}

await { api, worker }[role]();
