"""A Windlass worker for Python, with no dependency. Copy this file, and run a Worker with your handler.

    WINDLASS_URL=http://127.0.0.1:8080 WINDLASS_TOKEN=secret python3 worker.py QUEUE
"""

import contextlib
import http.client
import json
import logging
import os
import random
import re
import signal
import socket
import sys
import threading
import time
import traceback
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

MAX_CLAIM_JOBS = 500
MAX_REPORTS = 1000
WAIT_SECONDS = 20

logger = logging.getLogger("windlass")


class GiveUp(Exception):
    """Raise this when no further attempt can help. The job goes to the dead-letter queue."""


class Snooze(Exception):
    """Raise this to run the job again after `seconds`, without using an attempt."""

    def __init__(self, seconds):
        super().__init__(f"snoozed for {seconds} s")
        self.seconds = seconds


class Aborted(Exception):
    """The job was cancelled, timed out or lost its lease, or the worker's grace period has ended."""


class RequestRefused(Exception):
    """The server refused a request, and would refuse it again."""


class Client(threading.local):
    """An HTTP client with one persistent connection for each thread."""

    def __init__(self, url, token):
        parts = urlsplit(url)
        connection_type = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self.connection = connection_type(parts.netloc, timeout=WAIT_SECONDS + 30)
        self.base_path = parts.path.rstrip("/")
        self.headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})

    def post(self, path, value, on_sent=lambda connection_socket: None):
        """Sends one request. Raises OSError if the same request may succeed later."""
        body = json.dumps(value, allow_nan=False, ensure_ascii=False).encode(errors="backslashreplace")
        try:
            self.connection.request("POST", self.base_path + path, body, self.headers)
            on_sent(self.connection.sock)
            response = self.connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            raise OSError(f"POST {path}: {error!r}") from error
        if response.status == 200:
            return json.loads(content)
        retryable = response.status >= 500 or response.status in (408, 429)
        raise (OSError if retryable else RequestRefused)(f"POST {path}: {response.status} {content.decode(errors='replace')}")


class Job:
    """What a handler receives. `fields` has every field of the claimed job."""

    def __init__(self, fields, send_reports):
        self.fields = fields
        self.id, self.payload, self.attempt = fields["id"], fields["payload"], fields["attempt"]
        self.idempotency_key, self.checkpoint = fields["idempotencyKey"], fields["checkpoint"]
        self.aborted = threading.Event()
        self.abort_reason = None
        self.renewed_at = time.monotonic()
        self._send_reports = send_reports
        self._log_line_count = 0
        self._step_names = set()

    def abort(self, reason):
        self.abort_reason = self.abort_reason or reason
        self.aborted.set()

    def sleep(self, seconds):
        """Waits, and raises Aborted as soon as the handler should stop. `sleep(0)` only checks."""
        if self.aborted.wait(seconds):
            raise Aborted(self.abort_reason)

    def step(self, name, work):
        """Calls `work` and saves its result, unless an earlier attempt has."""
        if name in self._step_names:
            raise GiveUp(f'step "{name}" is used twice; give each step its own name')
        if name in self.fields["steps"]:
            value = self.fields["steps"][name]
        else:
            value = work()
            self._save(action="step", name=name, value=value)
        self._step_names.add(name)
        return value

    def save_checkpoint(self, value):
        """Saves the value that a later attempt finds in `job.checkpoint`."""
        self._save(action="checkpoint", value=value)

    def set_progress(self, value):
        self.report(action="progress", value=value)

    def log(self, message):
        self._log_line_count += 1
        self.report(action="log", name=str(self._log_line_count), value=message)

    def report(self, **fields):
        return self._send_reports([{"token": self.fields["token"], **fields}])[0]

    def _save(self, **fields):
        result = self.report(**fields)
        if result["status"] == "rejected":
            raise GiveUp(result["error"])
        if result["status"] == "stale":
            self.abort("the job is no longer leased to this worker")
        self.sleep(0)


class Worker:
    """Calls `handler(job)` for the jobs of `queue`, on `concurrency` threads.

    What the handler returns is the job's result, and what it raises fails the attempt.
    """

    STOPPED = "the worker stopped"

    def __init__(self, queue, handler, url=None, token=None, name=None, concurrency=8, lease_seconds=30, grace_period_seconds=25):
        self.queue, self.handler, self.concurrency = queue, handler, concurrency
        self.lease_seconds, self.grace_period_seconds = lease_seconds, grace_period_seconds
        self.name = name or re.sub(r"[^A-Za-z0-9._-]", "-", socket.gethostname())[:80] + f"-{os.getpid()}"
        self._client = Client(url or os.environ.get("WINDLASS_URL", "http://127.0.0.1:8080"), token or os.environ.get("WINDLASS_TOKEN"))
        self._changed = threading.Condition()
        self._running_jobs = set()
        self._stopping = False
        self._claim_socket = None
        self._give_up_at = float("inf")

    def run(self):
        """Blocks until stop() has been called and every job is reported. Raises RequestRefused if the server refuses claims."""
        finished = threading.Event()
        threading.Thread(target=self._renew_leases, args=(finished,), daemon=True).start()
        try:
            with ThreadPoolExecutor(self.concurrency) as pool:
                try:
                    while max_jobs := self._await_capacity():
                        for fields in self._claim_jobs(max_jobs):
                            job = Job(fields, self._send_reports)
                            with self._changed:
                                self._running_jobs.add(job)
                            pool.submit(self._run_job, job)
                finally:
                    self._drain_jobs()
        finally:
            finished.set()

    def stop(self):
        """Claims no more jobs, and aborts those that still run after the grace period. A signal handler may call this."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._end_long_poll()

    def _await_capacity(self):
        with self._changed:
            # The timeout covers a signal that arrives between the check and the wait.
            while not self._changed.wait_for(lambda: self._stopping or len(self._running_jobs) < self.concurrency, 1):
                pass
            return 0 if self._stopping else min(self.concurrency - len(self._running_jobs), MAX_CLAIM_JOBS)

    def _claim_jobs(self, max_jobs):
        claim = {"worker": self.name, "maxJobs": max_jobs, "wait": f"{WAIT_SECONDS}s", "lease": format_duration(self.lease_seconds)}
        sent_at = time.monotonic()
        try:
            response = self._client.post(f"/v1/queues/{quote(self.queue, safe='')}/claims", claim, self._on_claim_sent)
            # After this process was suspended for longer than a lease, the jobs may already be running elsewhere.
            return response["items"] if time.monotonic() - sent_at < WAIT_SECONDS + self.lease_seconds else []
        except OSError as error:
            if not self._stopping:
                back_off(error)
            return []
        finally:
            self._claim_socket = None

    def _on_claim_sent(self, connection_socket):
        self._claim_socket = connection_socket
        if self._stopping:
            self._end_long_poll()

    def _end_long_poll(self):
        """Closing only the sending side ends the wait, and still lets jobs that are already in transit arrive."""
        if connection_socket := self._claim_socket:
            with contextlib.suppress(OSError):
                # The method of a TLS socket would also stop decrypting.
                socket.socket.shutdown(connection_socket, socket.SHUT_WR)

    def _drain_jobs(self):
        self._give_up_at = time.monotonic() + self.grace_period_seconds + self.lease_seconds
        with self._changed:
            self._changed.wait_for(lambda: not self._running_jobs, self.grace_period_seconds)
            for job in self._running_jobs:
                job.abort(self.STOPPED)

    def _run_job(self, job):
        try:
            outcome = self._call_handler(job)
            result = job.report(**outcome)
            if result.get("refused") and outcome["action"] == "succeed":
                # A result that cannot be stored must not make completed work run again, so the reason takes its place.
                job.report(action="succeed", result={"unwritable": result["error"]})
            elif result.get("refused"):
                job.report(action="fail", error=result["error"])
            if result["status"] != "applied":
                logger.error("the outcome of job %s was %s: %s", job.id, result["status"], result.get("error", "its lease had ended"))
        finally:
            with self._changed:
                self._running_jobs.remove(job)
                self._changed.notify_all()

    def _call_handler(self, job):
        """Returns the fields of the report that ends the attempt."""
        timeout_timer = threading.Timer(job.fields.get("timeoutMs", 0) / 1000, job.abort, ["the job timed out"])
        if "timeoutMs" in job.fields:
            timeout_timer.start()
        try:
            return {"action": "succeed", "result": self.handler(job)}
        except Snooze as snooze:
            return {"action": "snooze", "delay": format_duration(snooze.seconds)}
        except GiveUp as error:
            return {"action": "giveUp", "error": str(error)[:2000]}
        except (Exception, SystemExit) as error:
            # A job with one attempt must not start again.
            if job.abort_reason == self.STOPPED and job.fields["maxAttempts"] > 1:
                return {"action": "release"}
            return {"action": "fail", "error": repr(error)[:2000], "stackTrace": traceback.format_exc()[-8000:]}
        finally:
            timeout_timer.cancel()

    def _send_reports(self, reports, retry=True):
        """Repeats the request until the server responds, since a report that is sent twice is applied once."""
        while time.monotonic() < self._give_up_at:
            try:
                return self._client.post("/v1/reports", reports)["items"]
            except (RequestRefused, TypeError, ValueError) as error:
                return [{"status": "rejected", "error": str(error), "refused": True} for _ in reports]
            except OSError as error:
                if not retry:
                    raise
                back_off(error)
        return [{"status": "stale"} for _ in reports]

    def _renew_leases(self, finished):
        while not finished.wait(self.lease_seconds / 3):
            with self._changed:
                jobs = list(self._running_jobs)
            for start in range(0, len(jobs), MAX_REPORTS):
                try:
                    self._extend_leases(jobs[start : start + MAX_REPORTS])
                except OSError as error:
                    logger.warning("%s; retrying", error)
            for job in jobs:
                if time.monotonic() - job.renewed_at > self.lease_seconds:
                    job.abort("the lease could not be renewed")

    def _extend_leases(self, jobs):
        sent_at = time.monotonic()
        results = self._send_reports([{"token": job.fields["token"], "action": "extend"} for job in jobs], retry=False)
        for job, result in zip(jobs, results):
            if result["status"] == "applied":
                job.renewed_at = sent_at
            else:
                job.abort("the job is no longer leased to this worker")
            if result.get("cancelled"):
                job.abort("the job was cancelled")


def format_duration(seconds):
    return f"{max(round(seconds * 1000), 0)}ms"


def back_off(error):
    logger.warning("%s; retrying", error)
    time.sleep(random.uniform(0.25, 1))


def export_pages(job):
    """An example handler for payloads such as {"pages": 3, "pageMs": 100}. After a restart it continues at the page that it had reached."""
    pages = job.payload.get("pages") if isinstance(job.payload, dict) else None
    if not isinstance(pages, int):
        raise GiveUp("payload.pages: expected an integer")
    export_id = job.step("create-export", lambda: str(uuid.uuid4()))
    for page in range(job.checkpoint or 0, pages):
        job.sleep(job.payload.get("pageMs", 0) / 1000)
        job.log(f"exported page {page + 1}")
        job.set_progress({"done": page + 1, "total": pages})
        job.save_checkpoint(page + 1)
    return {"exportId": export_id, "pages": pages}


def main():
    worker = Worker(
        sys.argv[1] if len(sys.argv) > 1 else "exports",
        export_pages,
        concurrency=int(os.environ.get("CONCURRENCY", 8)),
        lease_seconds=int(os.environ.get("LEASE_MS", 30_000)) / 1000,
        grace_period_seconds=int(os.environ.get("GRACE_PERIOD_MS", 25_000)) / 1000,
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: worker.stop())
    worker.run()


if __name__ == "__main__":
    main()
