-- Jobs and signals that have been committed and are not yet in Redis. Times are UTC.
create table if not exists windlass_outbox (
    id          bigint not null auto_increment,
    namespace   varchar(255) not null,
    queue       varchar(255) not null,
    job_id      varchar(255) not null,
    payload     mediumtext not null,
    options     mediumtext not null,
    enqueued_at datetime(6) not null default (utc_timestamp(6)),
    -- Why Redis rejected the row. Set it to null to have the row sent again.
    refused     text,
    primary key (id),
    index windlass_outbox_pending (namespace, id)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
