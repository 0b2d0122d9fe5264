-- The tags of the jobs in windlass_run_log.
create table if not exists windlass_run_log_tags (
    namespace varchar(255) not null,
    job_id    varchar(255) not null,
    tag       varchar(200) not null,
    primary key (namespace, job_id, tag),
    index windlass_run_log_tag (namespace, tag),
    foreign key (namespace, job_id) references windlass_run_log (namespace, job_id) on delete cascade
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
