#!/bin/sh
# Any exit code but 0 fails the attempt, with the end of standard error as its error. Standard output is the result.
set -eu
umask 077

# The file is named for the tick's day, so a retry writes the same one, and it gets that name only once it is whole.
file="$BACKUP_DIR/${WINDLASS_SCHEDULED_FOR%%T*}.dump"
mkdir -p "$BACKUP_DIR"
pg_dump --format=custom --dbname="$DATABASE_URL" > "$file.part"
mv "$file.part" "$file"
printf '%s' "$file"
