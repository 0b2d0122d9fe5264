-- One row for each finished job. Encrypted values are in Base64, and times are UTC.
create table if not exists windlass_run_log (
    namespace   varchar(255) not null,
    job_id      varchar(255) not null,
    queue       varchar(255) not null,
    state       varchar(32) not null,
    reason      text,
    group_name  text,
    schedule_id text,
    attempts    integer not null,
    worker      text,
    created_at  datetime(3),
    started_at  datetime(3),
    finished_at datetime(3) not null,
    payload     mediumtext,
    result      mediumtext,
    error       text,
    primary key (namespace, job_id),
    index windlass_run_log_finished (namespace, queue, finished_at)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
