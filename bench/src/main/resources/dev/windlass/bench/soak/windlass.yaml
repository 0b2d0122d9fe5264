# What the store keeps on purpose is cut short, so that it has reached its limit before the soak starts to compare.
x-short: &short
  history: {maxJobs: 100}
  idempotencyWindow: 20s
  maxAttempts: 2
  backoff: {initial: 100ms, max: 1s}
queues:
  plain: {<<: *short, history: {maxJobs: 5000}}
  steps: *short
  flaky: *short
  doomed: *short
  refused: *short
  hangs: {<<: *short, timeout: 500ms}
  narrow: {<<: *short, maxRunning: 1}
  posted: {<<: *short, groupMaxRunning: 2, rateLimit: 500/1s, http: {url: "${RECEIVER}", secret: soak}}
  program: {<<: *short, command: [cat]}
schedules:
  cron: {queue: program, cron: "* * * * * *", zone: Europe/Lisbon}
  every: {queue: plain, every: 200ms, overlap: allow}
  after: {queue: steps, after: 500ms}
  overlapping: {queue: hangs, every: 400ms, overlap: replace}
subscriptions:
  soaked: [plain, posted]
