-- The idempotency keys of jobs whose effects have been committed. Times are UTC.
create table if not exists windlass_inbox (
    namespace  varchar(255) not null,
    key_digest varchar(32) not null,
    job_id     varchar(255) not null,
    kept_since datetime(6) not null default (utc_timestamp(6)),
    primary key (namespace, key_digest),
    index windlass_inbox_age (namespace, kept_since)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
