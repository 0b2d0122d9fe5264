-- One row for each finished job. Encrypted values are in Base64.
create table if not exists windlass_run_log (
    namespace   text not null,
    job_id      text not null,
    queue       text not null,
    state       text not null,
    reason      text,
    group_name  text,
    schedule_id text,
    attempts    integer not null,
    worker      text,
    created_at  timestamptz,
    started_at  timestamptz,
    finished_at timestamptz not null,
    payload     text,
    result      text,
    error       text,
    primary key (namespace, job_id)
);

create index if not exists windlass_run_log_finished on windlass_run_log (namespace, queue, finished_at);
