# Replace these with your own queues and schedules. Each ${NAME} comes from the Secret windlass-env.
queues:
  echo:
    command: [cat]
schedules:
  every-minute: {queue: echo, cron: "* * * * *"}
worker:
  shutdownGrace: 25s # keep the worker's terminationGracePeriodSeconds 15 seconds longer
