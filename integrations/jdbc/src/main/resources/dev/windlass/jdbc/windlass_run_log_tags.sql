-- The tags of the jobs in windlass_run_log.
create table if not exists windlass_run_log_tags (
    namespace text not null,
    job_id    text not null,
    tag       text not null,
    primary key (namespace, job_id, tag),
    foreign key (namespace, job_id) references windlass_run_log (namespace, job_id) on delete cascade
);

create index if not exists windlass_run_log_tag on windlass_run_log_tags (namespace, tag);
