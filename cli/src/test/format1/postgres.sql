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
insert into windlass_outbox overriding system value select ('(1,shop,ordered,ordered_mc2sL8kdhnMK2qkc,"""refused""","{""priority"":1}","2027-01-08 13:21:58.324074+00","priority: queue ""ordered"" is groupOrdered, so its jobs cannot have one")'::windlass_outbox).*;
insert into windlass_outbox overriding system value select ('(2,shop,outbox,outbox_mc2sL8kdhnMK2qkf,"""forwarded""",{},"2027-01-08 13:21:58.476489+00",)'::windlass_outbox).*;
insert into windlass_outbox overriding system value select ('(3,shop,outbox,outbox_mc2sL8kdhnMK2qkk,"""pending""",{},"2027-01-08 13:21:58.564645+00",)'::windlass_outbox).*;
insert into windlass_outbox overriding system value select ('(4,shop,outbox,outbox_mc2sL8kdhnMK2qkl,"""with options""","{""delay"":""30000d"",""idempotencyKey"":""row-4"",""priority"":2,""group"":""acme""}","2027-01-08 13:21:58.573813+00",)'::windlass_outbox).*;
-- The idempotency keys of jobs whose effects have been committed.
create table if not exists windlass_inbox (
    namespace  text not null,
    key_digest text not null,
    job_id     text not null,
    kept_since timestamptz not null default clock_timestamp(),
    primary key (namespace, key_digest)
);

create index if not exists windlass_inbox_age on windlass_inbox (namespace, kept_since);
insert into windlass_inbox overriding system value select ('(shop,3VvnZSgvGp1bjRGZ,states_mc2sL8kdhnMK2qfk,"2027-01-08 13:21:57.447175+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,8rnfnAjO5W3cL5gq,ordered_mc2sL8kdhnMK2qjl,"2027-01-08 13:21:57.867442+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,IzYHegPZiPaWcA8i,ordered_mc2sL8kdhnMK2qjj,"2027-01-08 13:21:57.85875+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,TWbBRzTtAAEu9NFP,states_mc2sL8kdhnMK2qfi,"2027-01-08 13:21:57.320348+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,X1fpQUlfheJDW85d,ordered_mc2sL8kdhnMK2qjk,"2027-01-08 13:21:57.910151+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,YNBXJ3zCw3hYOM2G,states_mc2sL8kdhnMK2qfh,"2027-01-08 13:21:57.303703+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,YRWRllM6nRHqpV3y,ordered_mc2sL8kdhnMK2qjg,"2027-01-08 13:21:57.864503+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,kkRswnIW8lGT4h8j,mail_mc2sL8kdhnMK2qhs,"2027-01-08 13:21:57.319327+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,mSqRskVtMdGg1RUw,crm_mc2sL8kdhnMK2qhq,"2027-01-08 13:21:57.397225+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,tHGnUSiam6ngnlbh,states_mc2sL8kdhnMK2qfj,"2027-01-08 13:21:57.290118+00")'::windlass_inbox).*;
insert into windlass_inbox overriding system value select ('(shop,wSWFLJWIUfEMr6cA,states_mc2sL8kdhnMK2qfe,"2027-01-08 13:21:57.287758+00")'::windlass_inbox).*;
select setval('windlass_outbox_id_seq', max(id)) from windlass_outbox;
