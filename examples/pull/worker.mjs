// A Windlass worker for Node.js, with no dependency. Copy this file, and call startWorker with your handler.
//
//   WINDLASS_URL=http://127.0.0.1:8080 WINDLASS_TOKEN=secret node worker.mjs QUEUE
import http from 'node:http';
import https from 'node:https';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_CLAIM_JOBS = 500;
const MAX_REPORTS = 1000;
const MAX_BATCH_CHARS = 4 << 20;
const MAX_TIMER_MS = 2 ** 31 - 1;
const WAIT_SECONDS = 20;
const PREFETCH_WINDOW_MS = 100;
const REQUEST_TIMEOUT_MS = (WAIT_SECONDS + 30) * 1000;

/** Throw this when no further attempt can help. The job goes to the dead-letter queue. */
export class GiveUp extends Error {}

/** Throw this to run the job again later, without using an attempt. */
export class Snooze extends Error {
  constructor(delayMs) {
    super(`snoozed for ${delayMs} ms`);
    this.delayMs = delayMs;
  }
}

/** The server refused a request, and would refuse it again. */
class RequestRefused extends Error {}

/** The reason of `job.signal` when the worker stops before the handler has finished. */
class WorkerStopped extends Error {}

/** What a handler receives. It also has the fields of a claimed job, such as id, payload, attempt and idempotencyKey. */
class Job {
  #sendReport;
  #controller;
  #timeoutTimer;
  #stepNames;
  #logLineCount = 0;

  constructor(item, sendReport) {
    Object.assign(this, item);
    this.#sendReport = sendReport;
    this.claimedAt = this.renewedAt = performance.now();
    this.lastReport = undefined;
  }

  /** Aborts when the job is cancelled, times out or loses its lease, or when the worker's grace period ends. */
  get signal() {
    // Most short handlers never ask for the signal, and then need no timer.
    if (this.timeoutMs && !this.#timeoutTimer) {
      const remainingMs = Math.min(this.claimedAt + this.timeoutMs - performance.now(), MAX_TIMER_MS);
      this.#timeoutTimer = setTimeout(() => this.abort(new Error('the job timed out')), Math.max(remainingMs, 0));
    }
    return (this.#controller ??= new AbortController()).signal;
  }

  cancelTimeout() {
    clearTimeout(this.#timeoutTimer);
    this.timeoutMs = undefined;
  }

  abort(reason) {
    (this.#controller ??= new AbortController()).abort(reason);
  }

  /** Runs `work` and saves its result, unless an earlier attempt has. */
  async step(name, work) {
    if ((this.#stepNames ??= new Set()).has(name)) throw new GiveUp(`step "${name}" is used twice; give each step its own name`);
    this.#stepNames.add(name);
    if (Object.hasOwn(this.steps, name)) return this.steps[name];
    let value;
    try {
      value = (await work()) ?? null;
    } catch (error) {
      this.#stepNames.delete(name);
      throw error;
    }
    await this.#save({ action: 'step', name, value });
    return value;
  }

  /** Saves the value that a later attempt finds in `job.checkpoint`. */
  saveCheckpoint(value) {
    return this.#save({ action: 'checkpoint', value });
  }

  setProgress(value) {
    this.#report({ action: 'progress', value });
  }

  log(message) {
    this.#report({ action: 'log', name: String(this.#logLineCount++), value: message });
  }

  #report(fields) {
    return (this.lastReport = this.#sendReport({ token: this.token, ...fields }));
  }

  async #save(fields) {
    const { status, error } = await this.#report(fields);
    if (status === 'rejected') throw new GiveUp(error);
    if (status === 'stale') this.abort(new Error('the job is no longer leased to this worker'));
    this.signal.throwIfAborted();
  }
}

/** Sends one request. Rejects with RequestRefused unless the same request may succeed later. */
function postJson({ url, token, agent }, path, body, onSent) {
  const target = new URL(url.replace(/\/$/, '') + path);
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  return new Promise((resolve, reject) => {
    const transport = target.protocol === 'https:' ? https : http;
    const request = transport.request(target, { method: 'POST', agent, headers, timeout: REQUEST_TIMEOUT_MS }, (response) => {
      const chunks = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject).on('end', () => {
        const { statusCode } = response;
        const text = Buffer.concat(chunks).toString();
        const retryable = statusCode >= 500 || statusCode === 408 || statusCode === 429;
        if (statusCode === 200) resolve(text);
        else reject(new (retryable ? Error : RequestRefused)(`POST ${path}: ${statusCode} ${text}`));
      });
    });
    request.on('timeout', () => request.destroy(new Error(`POST ${path}: timed out`))).on('error', reject);
    request.end(body, () => onSent?.(request.socket));
  }).then(JSON.parse);
}

/** Removes as many reports as one request carries. */
function takeBatch(reports) {
  let count = 0;
  for (let charCount = 0; count < Math.min(reports.length, MAX_REPORTS) && charCount < MAX_BATCH_CHARS; count++) {
    charCount += reports[count].json.length;
  }
  return reports.splice(0, count);
}

const formatReports = (batch) => `[${batch.map((report) => report.json).join(',')}]`;

/** A result that cannot be stored must not make completed work run again, so the reason takes its place. */
function formatSuccess(job, result) {
  try {
    return JSON.stringify({ token: job.token, action: 'succeed', result });
  } catch (error) {
    return formatSuccess(job, { unwritable: error.message });
  }
}

function describeOutcome(job, error) {
  const message = String(error?.message ?? error).slice(0, 2000);
  if (error instanceof Snooze) return { action: 'snooze', delay: `${Math.max(Math.ceil(error.delayMs), 0)}ms` };
  if (error instanceof GiveUp) return { action: 'giveUp', error: message };
  // A job with one attempt must not start again.
  if (job.signal.reason instanceof WorkerStopped && job.maxAttempts > 1) return { action: 'release' };
  return { action: 'fail', error: message, stackTrace: error?.stack?.slice(0, 8000) };
}

/**
 * Runs `handler(job)` for the jobs of `queue`, at most `concurrency` at once. What the handler returns is the job's result, and
 * what it throws fails the attempt. Returns `{stop, stopped}`. `stop()` claims no more jobs, and aborts those that still run
 * after `gracePeriodMs`. `stopped` resolves once every job is reported, and rejects if the server refuses claims.
 */
export function startWorker({
  queue,
  handler,
  url = process.env.WINDLASS_URL ?? 'http://127.0.0.1:8080',
  token = process.env.WINDLASS_TOKEN,
  name = `${hostname().replace(/[^\w.-]/g, '-').slice(0, 80)}-${process.pid}`,
  concurrency = 100,
  prefetch = true,
  leaseMs = 30_000,
  gracePeriodMs = 25_000,
}) {
  const server = { url, token, agent: new (url.startsWith('https:') ? https : http).Agent({ keepAlive: true }) };
  const runningJobs = new Set();
  const prefetchedJobs = [];
  // How many jobs have recently ended within the prefetch window of their claim, up to one claim's worth.
  let fastJobCount = 0;
  // A handler may be waiting for one of `reports`. Only the ends of attempts go with a claim, since a claim may wait for jobs.
  const reports = [];
  const endReports = [];
  const { promise: stopped, resolve: resolveStopped, reject: rejectStopped } = Promise.withResolvers();
  const claimSockets = new Set();
  let claimCount = 0, reporting = false, stopping = false, advanceScheduled = false;
  let fatalError, graceTimer, prefetchTimer, giveUpAt = Infinity;

  function scheduleAdvance() {
    if (!advanceScheduled) setImmediate(advance);
    advanceScheduled = true;
  }

  /** Sends whatever the current state allows. It runs once for all the jobs that end in one turn of the event loop. */
  function advance() {
    advanceScheduled = false;
    // With very short jobs, a second claim keeps the server busy while this process runs the jobs of the first.
    const maxClaimCount = fastJobCount === MAX_CLAIM_JOBS ? 2 : 1;
    while (!stopping && claimCount < maxClaimCount && runningJobs.size < concurrency) claimJobs();
    if (stopping) releasePrefetchedJobs();
    if (!reporting && reports.length + endReports.length > 0) flushReports();
    if (stopping && claimCount === 0 && !reporting && runningJobs.size === 0) {
      clearInterval(renewalTimer);
      clearTimeout(graceTimer);
      clearTimeout(prefetchTimer);
      server.agent.destroy();
      if (fatalError) rejectStopped(fatalError);
      else resolveStopped();
    }
  }

  async function claimJobs() {
    claimCount++;
    let claimSocket;
    const sentAt = performance.now();
    const batch = takeBatch(endReports);
    const maxJobs = Math.min(concurrency - runningJobs.size + fastJobCount, MAX_CLAIM_JOBS);
    const fields = JSON.stringify({ worker: name, maxJobs, wait: `${WAIT_SECONDS}s`, lease: `${leaseMs}ms` });
    try {
      const body = `${fields.slice(0, -1)},"reports":${formatReports(batch)}}`;
      const response = await postJson(server, `/v1/queues/${encodeURIComponent(queue)}/claims`, body, (socket) => {
        claimSockets.add((claimSocket = socket));
        if (stopping) endLongPolls();
      }).finally(() => claimSockets.delete(claimSocket));
      batch.forEach((report, index) => report.onResult(response.reports[index]));
      // After this process was suspended for longer than a lease, the jobs may already be running elsewhere.
      if (performance.now() - sentAt < WAIT_SECONDS * 1000 + leaseMs) acceptJobs(response.items);
    } catch (error) {
      reports.push(...batch);
      scheduleAdvance();
      if (error instanceof RequestRefused && batch.length === 0) {
        fatalError = error;
        stop();
      } else if (!stopping && !(error instanceof RequestRefused)) {
        await backOff(error);
      }
    }
    claimCount--;
    scheduleAdvance();
  }

  /** Jobs beyond the free permits are prefetched, which makes batches larger. They go back if they cannot start soon. */
  function acceptJobs(items) {
    for (const item of items) prefetchedJobs.push(new Job(item, sendReport));
    while (prefetchedJobs.length > 0 && runningJobs.size < concurrency) runJobs();
    clearTimeout(prefetchTimer);
    if (prefetchedJobs.length > 0) prefetchTimer = setTimeout(releasePrefetchedJobs, PREFETCH_WINDOW_MS);
  }

  function releasePrefetchedJobs() {
    for (const job of prefetchedJobs.splice(0)) {
      fastJobCount = 0;
      sendReport({ token: job.token, action: 'release' });
    }
  }

  /** Occupies one permit for as long as there are prefetched jobs. */
  async function runJobs() {
    while (prefetchedJobs.length > 0 && runningJobs.size < concurrency) await runJob(prefetchedJobs.shift());
  }

  /** Closing only the sending side ends the wait, and still lets jobs that are already in transit arrive. */
  function endLongPolls() {
    claimSockets.forEach((socket) => socket.end());
  }

  function backOff(error) {
    console.error(`${error.message}; retrying`);
    return sleep(250 + Math.random() * 750);
  }

  async function runJob(job) {
    runningJobs.add(job);
    let json;
    try {
      json = formatSuccess(job, await handler(job));
      job.succeeded = true;
    } catch (error) {
      json = JSON.stringify({ token: job.token, ...describeOutcome(job, error) });
    }
    job.cancelTimeout();
    // The end of the attempt must not overtake its log and progress.
    if (job.lastReport) await job.lastReport;
    runningJobs.delete(job);
    const isFast = prefetch && job.prefetchable && performance.now() - job.claimedAt < PREFETCH_WINDOW_MS / 2;
    fastJobCount = isFast ? Math.min(fastJobCount + 1, MAX_CLAIM_JOBS) : fastJobCount >> 1;
    endReports.push({ json, onResult: (result) => checkEndResult(job, result) });
    scheduleAdvance();
  }

  function checkEndResult(job, { status, error, refused }) {
    const fallback = refused && (job.succeeded ? { action: 'succeed', result: { unwritable: error } } : { action: 'fail', error });
    if (fallback) sendReport({ token: job.token, ...fallback });
    if (status !== 'applied') console.error(`the outcome of job ${job.id} was ${status}: ${error ?? 'its lease had ended'}`);
  }

  function sendReport(fields) {
    const json = JSON.stringify(fields);
    scheduleAdvance();
    return new Promise((onResult) => reports.push({ json, onResult }));
  }

  async function flushReports() {
    reporting = true;
    reports.push(...takeBatch(endReports));
    await sendBatch(takeBatch(reports));
    reporting = false;
    scheduleAdvance();
  }

  /** Repeats the request until the server responds, since a report that is sent twice is applied once. */
  async function sendBatch(batch) {
    while (performance.now() < giveUpAt) {
      try {
        const { items } = await postJson(server, '/v1/reports', formatReports(batch));
        return batch.forEach((report, index) => report.onResult(items[index]));
      } catch (error) {
        if (!(error instanceof RequestRefused)) {
          await backOff(error);
        } else if (batch.length === 1) {
          return batch[0].onResult({ status: 'rejected', error: error.message, refused: true });
        } else {
          // One invalid report makes the server refuse them all.
          for (const report of batch) await sendBatch([report]);
          return;
        }
      }
    }
    batch.forEach((report) => report.onResult({ status: 'stale' }));
  }

  async function renewLease(job) {
    const sentAt = performance.now();
    if (sentAt - job.renewedAt > leaseMs) job.abort(new Error('the lease could not be renewed'));
    if (job.renewing) return;
    job.renewing = true;
    const { status, cancelled } = await sendReport({ token: job.token, action: 'extend' });
    job.renewing = false;
    if (status === 'applied') job.renewedAt = sentAt;
    else job.abort(new Error('the job is no longer leased to this worker'));
    if (cancelled) job.abort(new Error('the job was cancelled'));
  }

  function stop() {
    if (!stopping) {
      stopping = true;
      giveUpAt = performance.now() + gracePeriodMs + leaseMs;
      graceTimer = setTimeout(() => runningJobs.forEach((job) => job.abort(new WorkerStopped('the worker stopped'))), gracePeriodMs);
      endLongPolls();
      scheduleAdvance();
    }
    return stopped;
  }

  const renewalTimer = setInterval(() => runningJobs.forEach(renewLease), leaseMs / 3);
  scheduleAdvance();
  return { stop, stopped };
}

/** An example handler for payloads such as {"pages": 3, "pageMs": 100}. After a restart it continues at the page that it had reached. */
async function exportPages(job) {
  const { pages, pageMs = 0 } = job.payload ?? {};
  if (!Number.isInteger(pages)) throw new GiveUp('payload.pages: expected an integer');
  const exportId = await job.step('create-export', () => crypto.randomUUID());
  for (let page = job.checkpoint ?? 0; page < pages; page++) {
    await sleep(pageMs, undefined, { signal: job.signal });
    job.log(`exported page ${page + 1}`);
    job.setProgress({ done: page + 1, total: pages });
    await job.saveCheckpoint(page + 1);
  }
  return { exportId, pages };
}

if (import.meta.main) {
  const readNumber = (variable) => (process.env[variable] ? Number(process.env[variable]) : undefined);
  const worker = startWorker({
    queue: process.argv[2] ?? 'exports',
    handler: exportPages,
    concurrency: readNumber('CONCURRENCY'),
    leaseMs: readNumber('LEASE_MS'),
    gracePeriodMs: readNumber('GRACE_PERIOD_MS'),
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, worker.stop);
  await worker.stopped;
}
