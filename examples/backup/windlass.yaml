# Dumps a PostgreSQL database every night. It needs no Java of your own.
queues:
  backup:
    command: [/bin/sh, examples/backup/backup.sh]
    # The rest of the worker's environment does not reach a command.
    env:
      DATABASE_URL: ${DATABASE_URL}
      BACKUP_DIR: ${BACKUP_DIR}
      PATH: ${PATH}
    timeout: 2h
    maxAttempts: 3
    backoff: [5m, 30m]

schedules:
  nightly-backup:
    queue: backup
    cron: "0 3 * * *"
    zone: Europe/Istanbul
    startWithin: 4h             # never during the working day
    expectSuccessWithin: 6h     # or else doctor and the dashboard say so, as do any channels under alerts
