-- The idempotency keys of jobs whose effects have been committed.
create table if not exists windlass_inbox (
    namespace  text not null,
    key_digest text not null,
    job_id     text not null,
    kept_since timestamptz not null default clock_timestamp(),
    primary key (namespace, key_digest)
);

create index if not exists windlass_inbox_age on windlass_inbox (namespace, kept_since);
