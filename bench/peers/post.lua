-- For wrk: each request enqueues one job with the standard payload.
wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"payload":{"userId":54321,"email":"user54321@example.com","template":"welcome-email-v2","locale":"en-GB","n":54321}}'
