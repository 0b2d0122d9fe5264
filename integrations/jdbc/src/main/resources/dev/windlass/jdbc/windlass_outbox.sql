-- Jobs that have been committed and are not yet in Redis.
create table if not exists windlass_outbox (
    id          bigint generated always as identity,
    namespace   text not null,
    queue       text not null,
    job_id      text not null,
    payload     text not null,
    options     text not null,
    enqueued_at timestamptz not null default clock_timestamp(),
    -- Why the queue will not take the job. Set it to null to have the job sent again.
    refused     text,
    primary key (id)
);

create index if not exists windlass_outbox_pending on windlass_outbox (namespace, id) where refused is null;
create index if not exists windlass_outbox_refused on windlass_outbox (namespace, id) where refused is not null;
