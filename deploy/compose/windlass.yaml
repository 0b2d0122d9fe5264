# Replace these with your own queues and schedules. Give each ${NAME} to its role in compose.yaml.
queues:
  echo:
    command: [cat]
schedules:
  every-minute: {queue: echo, cron: "* * * * *"}
worker:
  shutdownGrace: 25s # keep stop_grace_period 15 seconds longer
