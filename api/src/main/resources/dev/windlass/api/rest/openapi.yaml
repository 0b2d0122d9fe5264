openapi: 3.1.0
info:
  title: Windlass
  version: "1"
  description: >-
    Jobs, queues, events and schedules. A body is read as JSON whatever its content type. An unknown field or query
    parameter is refused. The security requirement of each call names the role that its token needs; admin includes the others.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /
paths:
  /v1/queues/{queue}/jobs:
    parameters: [{$ref: "#/components/parameters/queue"}]
    post:
      operationId: enqueue
      summary: Enqueue a job
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/traceparent"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJob"}}}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "200": {$ref: "#/components/responses/DuplicateOrFinished"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listQueueJobs
      summary: List a queue's jobs
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/JobPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/jobs/batch:
    parameters: [{$ref: "#/components/parameters/queue"}]
    post:
      operationId: enqueueBatch
      summary: Enqueue up to 10,000 jobs, as an array or as JSON Lines
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/traceparent"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
      responses:
        "202": {$ref: "#/components/responses/EnqueuedList"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/claims:
    parameters: [{$ref: "#/components/parameters/queue"}]
    post:
      operationId: claimJobs
      summary: Claim jobs, and wait for them if there are none
      security: [{token: [work]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}
      responses:
        "200": {$ref: "#/components/responses/ClaimedJobs"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/reports:
    post:
      operationId: applyReports
      summary: Report on claimed jobs. A report that is sent twice is applied once
      security: [{token: [work]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Reports"}}}
      responses:
        "200": {$ref: "#/components/responses/ReportResults"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/events:
    options:
      operationId: validateSender
      summary: The validation handshake of CloudEvents webhooks
      security: []
      responses:
        "200": {$ref: "#/components/responses/Handshake"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: publishCloudEvent
      summary: Publish a CloudEvent, in structured mode or in binary mode with ce- headers, or a batch
      description: 'With "Prefer: reply", which Knative sends, a success is 202 with no body.'
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/queues"
        - $ref: "#/components/parameters/eventGroup"
        - $ref: "#/components/parameters/eventTags"
        - $ref: "#/components/parameters/accessToken"
        - $ref: "#/components/parameters/traceparent"
      requestBody:
        content:
          application/cloudevents+json: {schema: {$ref: "#/components/schemas/CloudEvent"}}
          application/cloudevents-batch+json: {schema: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/CloudEvent"}}}
      responses:
        "202": {$ref: "#/components/responses/EnqueuedList"}
        "200": {$ref: "#/components/responses/EnqueuedList"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/events/{type}:
    parameters: [{$ref: "#/components/parameters/type"}]
    options:
      operationId: validateSenderOfType
      summary: The validation handshake of CloudEvents webhooks
      security: []
      responses:
        "200": {$ref: "#/components/responses/Handshake"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: publish
      summary: Make one job in each subscribed queue; 200 if all were there already
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/queues"
        - $ref: "#/components/parameters/eventGroup"
        - $ref: "#/components/parameters/eventTags"
        - $ref: "#/components/parameters/accessToken"
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/traceparent"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Payload"}}}
      responses:
        "202": {$ref: "#/components/responses/EnqueuedList"}
        "200": {$ref: "#/components/responses/EnqueuedList"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/hooks/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      operationId: receiveHook
      summary: Receive a signed webhook from Stripe, GitHub or a Standard Webhooks sender
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Payload"}}}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "200": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs:
    get:
      operationId: listJobs
      summary: List jobs across queues
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/JobPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/cancel:
    post:
      operationId: cancelJobs
      summary: Cancel the unfinished jobs that match
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/all"
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/rate"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/delete:
    post:
      operationId: deleteJobs
      summary: Delete the jobs that match and are not running
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/all"
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/rate"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/erase:
    post:
      operationId: eraseJobs
      summary: Remove every job that has a tag, running ones included
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/dryRun"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/EraseRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/Erasure"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/run-now:
    post:
      operationId: runJobsNow
      summary: Make the scheduled and retrying jobs that match due now
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/all"
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/rate"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getJob
      summary: Show a job with its attempts, steps and log
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteJob
      summary: Delete a job that is not running
      security: [{token: [admin]}]
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: cancelJob
      summary: Cancel a job; a running one ends when its handler returns
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/run-now:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: runJobNow
      summary: Make a scheduled or retrying job due now
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/replay:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: replayJob
      summary: Give a dead job fresh attempts
      security: [{token: [admin]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/restart:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: restartJob
      summary: Run a dead job again from the beginning, without its steps and workflow state
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/signals/{signal}:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/signal"}]
    post:
      operationId: signalJob
      summary: Send a signal to a job or a flow; an empty body is null, and 200 is a duplicate
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Payload"}}}
      responses:
        "202": {$ref: "#/components/responses/Signalled"}
        "200": {$ref: "#/components/responses/Signalled"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/children:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listChildren
      summary: List the children of a job or a flow
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/childName"
        - $ref: "#/components/parameters/childState"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/ChildPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/workflow:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getWorkflow
      summary: Show a job's waits, signals, children and compensations
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Workflow"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/flows:
    post:
      operationId: startFlow
      summary: Start a graph of jobs, batches and signals
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/traceparent"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewFlow"}}}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "200": {$ref: "#/components/responses/DuplicateOrFinished"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/flows/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getFlow
      summary: Show a flow with the state of each node
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Flow"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/flows/{id}/nodes/{node}/jobs:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/node"}]
    post:
      operationId: addBatchJobs
      summary: Add up to 10,000 jobs to an open batch, as an array or as JSON Lines
      security: [{token: [enqueue]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/traceparent"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
      responses:
        "202": {$ref: "#/components/responses/JobIds"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/flows/{id}/nodes/{node}/close:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/node"}]
    post:
      operationId: closeBatch
      summary: Close an open batch, which then ends with its last job
      security: [{token: [enqueue]}]
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dlq:
    get:
      operationId: listDeadJobs
      summary: List dead jobs, newest first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/JobPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dlq/summary:
    get:
      operationId: summarizeDeadJobs
      summary: Count dead jobs by queue and cause, most first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/CausePage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dlq/replay:
    post:
      operationId: replayDeadJobs
      summary: Replay the jobs that match and were dead when the call began
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/all"
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/rate"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dlq/delete:
    post:
      operationId: deleteDeadJobs
      summary: Delete the jobs that match and were dead when the call began
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/inQueue"
        - $ref: "#/components/parameters/error"
        - $ref: "#/components/parameters/contains"
        - $ref: "#/components/parameters/cause"
        - $ref: "#/components/parameters/inGroup"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/all"
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/rate"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/BulkResult"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bulk-changes:
    get:
      operationId: listBulkChanges
      summary: List the bulk changes that were started, newest first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/BulkChangePage"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: selectBulkChange
      summary: Count and store the matching jobs, without changing them
      security: [{token: [admin]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkSelection"}}}
      responses:
        "201": {$ref: "#/components/responses/BulkChange"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bulk-changes/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getBulkChange
      summary: Show the progress of a bulk change
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/BulkChange"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bulk-changes/{id}/start:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: startBulkChange
      summary: Change the selected jobs in the background
      security: [{token: [admin]}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/BulkStart"}}}
      responses:
        "200": {$ref: "#/components/responses/BulkChange"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bulk-changes/{id}/stop:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: stopBulkChange
      summary: Stop a bulk change
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/BulkChange"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues:
    get:
      operationId: listQueues
      summary: List queues
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/QueuePage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}:
    parameters: [{$ref: "#/components/parameters/queue"}]
    get:
      operationId: getQueue
      summary: Show a queue
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: updateQueue
      summary: Change the settings that are named, and make the queue if need be
      security: [{token: [admin]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/QueueSettings"}}}
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteQueue
      summary: Delete a queue
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/force"
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/purge:
    parameters: [{$ref: "#/components/parameters/queue"}]
    post:
      operationId: purgeQueue
      summary: Delete the scheduled, waiting and retrying jobs
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Purged"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/pause:
    parameters: [{$ref: "#/components/parameters/queue"}]
    post:
      operationId: pauseQueue
      summary: Stop new attempts from starting
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/resume:
    parameters: [{$ref: "#/components/parameters/queue"}]
    post:
      operationId: resumeQueue
      summary: Let attempts start again
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/groups:
    parameters: [{$ref: "#/components/parameters/queue"}]
    get:
      operationId: listBusiestGroups
      summary: List the groups with the most waiting and running jobs
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/groupLimit"
      responses:
        "200": {$ref: "#/components/responses/GroupList"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/group-circuits:
    parameters: [{$ref: "#/components/parameters/queue"}]
    get:
      operationId: listOpenGroupCircuits
      summary: List the groups whose circuits are open
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/groupLimit"
      responses:
        "200": {$ref: "#/components/responses/GroupList"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/group-settings:
    parameters: [{$ref: "#/components/parameters/queue"}]
    get:
      operationId: listGroupSettings
      summary: List the groups that have settings of their own
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/GroupSettingsPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/groups/{group}:
    parameters: [{$ref: "#/components/parameters/queue"}, {$ref: "#/components/parameters/group"}]
    get:
      operationId: getGroup
      summary: Show a group
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Group"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: updateGroup
      summary: Change a group's own settings
      security: [{token: [admin]}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/GroupSettings"}}}
      responses:
        "200": {$ref: "#/components/responses/Group"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/groups/{group}/pause:
    parameters: [{$ref: "#/components/parameters/queue"}, {$ref: "#/components/parameters/group"}]
    post:
      operationId: pauseGroup
      summary: Stop a group's new attempts from starting
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Group"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues/{queue}/groups/{group}/resume:
    parameters: [{$ref: "#/components/parameters/queue"}, {$ref: "#/components/parameters/group"}]
    post:
      operationId: resumeGroup
      summary: End a group's pause and close its circuit
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Group"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules:
    get:
      operationId: listSchedules
      summary: List schedules
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/SchedulePage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getSchedule
      summary: Show a schedule
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Schedule"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setSchedule
      summary: Make or replace a schedule
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewSchedule"}}}
      responses:
        "200": {$ref: "#/components/responses/Schedule"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteSchedule
      summary: Delete a schedule and its history
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules/{id}/pause:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: pauseSchedule
      summary: Stop a schedule's ticks
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Schedule"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules/{id}/resume:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: resumeSchedule
      summary: Go on from the next tick
      security: [{token: [admin]}]
      responses:
        "200": {$ref: "#/components/responses/Schedule"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules/{id}/trigger:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: triggerSchedule
      summary: Enqueue a run now
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": {$ref: "#/components/responses/Accepted"}
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules/{id}/backfill:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: backfillSchedule
      summary: Enqueue a run for each past tick in a range
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Range"}}}
      responses:
        "202": {$ref: "#/components/responses/EnqueuedList"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/schedules/{id}/runs:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listTicks
      summary: List the latest 100 ticks, newest first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/TickPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/subscriptions:
    get:
      operationId: listSubscriptions
      summary: List subscriptions
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/SubscriptionPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/subscriptions/{type}:
    parameters: [{$ref: "#/components/parameters/type"}]
    get:
      operationId: getSubscription
      summary: Show the queues that get a type of event
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Subscription"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setSubscription
      summary: Send a type of event to exactly these queues
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Subscribers"}}}
      responses:
        "200": {$ref: "#/components/responses/Subscription"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteSubscription
      summary: Delete a subscription
      security: [{token: [admin]}]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      responses:
        "204": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/workers:
    get:
      operationId: listWorkers
      summary: List live workers
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/WorkerPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/alerts:
    get:
      operationId: listFindings
      summary: List current problems and their fixes, most severe first
      description: A Redis that does not answer is a finding, with 200. A queue-limited token sees the findings that affect its queues.
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/FindingPage"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/audit:
    get:
      operationId: listChanges
      summary: List the latest 1,000 changes, newest first
      security: [{token: [read]}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {$ref: "#/components/responses/ChangePage"}
        default: {$ref: "#/components/responses/Problem"}
  /health/liveness:
    get:
      operationId: liveness
      summary: Fails only if a restart would help, and never depends on Redis
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Problem"}
  /health/readiness:
    get:
      operationId: readiness
      summary: Fails while the process cannot do its work
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Problem"}
  /prometheus:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      security: [{token: [read]}]
      responses:
        "200": {$ref: "#/components/responses/Metrics"}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.yaml:
    get:
      operationId: describe
      summary: This description
      security: []
      responses:
        "200": {$ref: "#/components/responses/Description"}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: A secret from WINDLASS_TOKENS. A server with no tokens needs none.}
  parameters:
    eventGroup: {name: group, in: query, description: The group of the event's jobs, schema: {type: string}}
    eventTags: {name: tags, in: query, description: "The tags of the event's jobs, separated by commas", schema: {type: string}}
    accessToken: {name: access_token, in: query, description: "The token, for a sender that cannot set Authorization", schema: {type: string}}
    queue: {name: queue, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    type: {name: type, in: path, required: true, schema: {type: string, maxLength: 200}}
    name: {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}}
    idempotencyKey: {name: Idempotency-Key, in: header, description: Quoted or bare., schema: {type: string}}
    node: {name: node, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}}
    signal: {name: signal, in: path, required: true, schema: {type: string}}
    childName: {name: name, in: query, description: "The name of one child, batch or node.", schema: {type: string}}
    childState: {name: state, in: query, schema: {$ref: "#/components/schemas/ChildState"}}
    ifMatch: {name: If-Match, in: header, description: The ETag that was read. 412 if the resource has changed or was deleted., schema: {type: string}}
    ifNoneMatch: {name: If-None-Match, in: header, description: Only creates. 412 if the resource exists., schema: {const: "*"}}
    queues: {name: queues, in: query, description: "Publishes only to these subscribed queues, separated by commas.", schema: {type: string}}
    traceparent: {name: traceparent, in: header, description: Reaches the handler with tracestate., schema: {type: string}}
    wait: {name: wait, in: query, description: How long to wait for the job to end; 5m at most., schema: {$ref: "#/components/schemas/Duration"}}
    inQueue: {name: queue, in: query, schema: {$ref: "#/components/schemas/Name"}}
    state: {name: state, in: query, schema: {$ref: "#/components/schemas/State"}}
    error: {name: error, in: query, description: Text in the latest error or the reason., schema: {type: string}}
    contains: {name: contains, in: query, description: "Text in the id, payload, keys, group or latest error.", schema: {type: string}}
    cause: {name: cause, in: query, description: Exactly a cause from the summary of dead jobs., schema: {type: string}}
    group: {name: group, in: path, required: true, description: Percent-encoded., schema: {type: string}}
    groupLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
    inGroup: {name: group, in: query, description: "Exactly the group, in the same letter case.", schema: {type: string}}
    tag: {name: tag, in: query, description: "Exactly one of the job's tags, in the same letter case.", schema: {type: string}}
    since: {name: since, in: query, description: A time or a duration before now., schema: {type: string}}
    until: {name: until, in: query, description: A time or a duration before now., schema: {type: string}}
    all: {name: all, in: query, description: Allows a change with no other filter., schema: {type: boolean}}
    dryRun: {name: dryRun, in: query, description: Only counts., schema: {type: boolean}}
    rate: {name: rate, in: query, schema: {$ref: "#/components/schemas/Rate"}}
    force: {name: force, in: query, description: "Deletes the queue even if it has unfinished or dead jobs, or a schedule or subscription feeds it.", schema: {type: boolean}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
    cursor: {name: cursor, in: query, description: The next of the page before., schema: {type: string}}
  responses:
    Handshake: {description: "WebHook-Allowed-Origin and WebHook-Allowed-Rate, if the request has WebHook-Request-Origin"}
    Problem:
      description: What was wrong and what to do. 429 and 503 have Retry-After.
      headers: {Retry-After: {schema: {type: integer}}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Accepted:
      description: The job is stored.
      headers: {Location: {schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Enqueued"}}}
    DuplicateOrFinished:
      description: The earlier job that a key led to or, with wait, the finished job. Its state is null if it has left the history.
      headers: {Location: {schema: {type: string}}}
      content: {application/json: {schema: {anyOf: [{$ref: "#/components/schemas/Enqueued"}, {$ref: "#/components/schemas/Job"}]}}}
    EnqueuedList:
      description: The jobs, in order.
      content: {application/json: {schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Enqueued"}}}}}}
    ClaimedJobs:
      description: The claimed jobs, which may be none, and a result for each report.
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/ClaimedJob"}}
              reports: {type: array, items: {$ref: "#/components/schemas/ReportResult"}}
    ReportResults:
      description: A result for each report, in order.
      content: {application/json: {schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/ReportResult"}}}}}}
    Purged: {description: The number of deleted jobs., content: {application/json: {schema: {type: object, properties: {deleted: {type: integer}}}}}}
    Done: {description: "It is done, and there is nothing to show."}
    Metrics: {description: The text format of Prometheus., content: {text/plain: {schema: {type: string}}}}
    Description: {description: OpenAPI., content: {application/yaml: {schema: {type: string}}}}
    Job: {description: The job., content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
    Queue: {description: The queue., content: {application/json: {schema: {$ref: "#/components/schemas/Queue"}}}}
    Schedule: {description: The schedule., headers: {ETag: {schema: {type: string}}}, content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}}
    Subscription: {description: The subscription., headers: {ETag: {schema: {type: string}}}, content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
    Erasure: {description: What was erased., content: {application/json: {schema: {$ref: "#/components/schemas/Erasure"}}}}
    BulkResult: {description: What was done., content: {application/json: {schema: {$ref: "#/components/schemas/BulkResult"}}}}
    Health: {description: The health of the process., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
    Flow: {description: The flow., content: {application/json: {schema: {$ref: "#/components/schemas/Flow"}}}}
    Workflow: {description: The job's workflow state., content: {application/json: {schema: {$ref: "#/components/schemas/Workflow"}}}}
    Signalled: {description: The signal is stored., content: {application/json: {schema: {type: object, required: [jobId, duplicate], properties: {jobId: {type: string}, duplicate: {type: boolean}}}}}}
    JobIds: {description: "The ids of the jobs, in order.", content: {application/json: {schema: {type: object, properties: {ids: {type: array, items: {type: string}}}}}}}
    ChildPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Child"}}, next: {type: [string, "null"]}}}
    JobPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Job"}}, next: {type: [string, "null"]}}}
    BulkChange: {description: The bulk change., content: {application/json: {schema: {$ref: "#/components/schemas/BulkChange"}}}}
    BulkChangePage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/BulkChange"}}, next: {type: [string, "null"]}}}
    CausePage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Cause"}}, next: {type: [string, "null"]}}}
    QueuePage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Queue"}}, next: {type: [string, "null"]}}}
    Group:
      description: The group.
      content: {application/json: {schema: {$ref: "#/components/schemas/Group"}}}
    GroupList:
      description: The first groups, with no further page.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Group"}}, next: {type: [string, "null"]}}}
    GroupSettingsPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/NamedGroupSettings"}}, next: {type: [string, "null"]}}}
    SchedulePage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Schedule"}}, next: {type: [string, "null"]}}}
    TickPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Tick"}}, next: {type: [string, "null"]}}}
    SubscriptionPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Subscription"}}, next: {type: [string, "null"]}}}
    WorkerPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Worker"}}, next: {type: [string, "null"]}}}
    FindingPage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Finding"}}, next: {type: [string, "null"]}}}
    ChangePage:
      description: One page. The list goes on until next is null.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Change"}}, next: {type: [string, "null"]}}}
  schemas:
    Name: {type: string, pattern: "^[A-Za-z0-9._-]{1,100}$"}
    Duration: {type: string, examples: [500ms, 30s, 1h30m, 2d, PT5M]}
    Rate: {type: string, examples: [100/1m]}
    Payload: {description: Any JSON value of up to 1 MiB. It is kept byte for byte.}
    State: {type: string, enum: [scheduled, waiting, running, retrying, suspended, succeeded, dead, cancelled]}
    Batch: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/NewJob"}}
    Backoff:
      anyOf:
        - {type: object, properties: {initial: {type: string}, multiplier: {type: number}, max: {type: string}, jitter: {type: number}}}
        - {type: array, items: {$ref: "#/components/schemas/Duration"}}
        - $ref: "#/components/schemas/Duration"
    NewJob:
      type: object
      additionalProperties: false
      properties:
        payload: {$ref: "#/components/schemas/Payload"}
        delay: {$ref: "#/components/schemas/Duration"}
        runAt: {type: string, format: date-time}
        idempotencyKey: {type: string}
        uniqueKey: {type: string}
        onDuplicate: {type: string, enum: [keep, replace]}
        priority: {type: integer, minimum: -100, maximum: 100}
        group: {type: string}
        tags: {type: [array, string], maxItems: 32, items: {type: string}, description: Labels to find or erase the job by.}
        expiresIn: {$ref: "#/components/schemas/Duration"}
        deadline: {$ref: "#/components/schemas/Duration"}
        maxAttempts: {type: integer}
        backoff: {$ref: "#/components/schemas/Backoff"}
        timeout: {type: [string, "null"], description: A duration or none.}
    Enqueued:
      type: object
      required: [id, queue, duplicate]
      properties:
        id: {type: string}
        queue: {$ref: "#/components/schemas/Name"}
        state: {anyOf: [{$ref: "#/components/schemas/State"}, {type: "null"}]}
        duplicate: {type: boolean}
        warning: {type: string}
    Job:
      type: object
      required: [id, queue, state, attempts]
      properties:
        id: {type: string}
        queue: {$ref: "#/components/schemas/Name"}
        state: {$ref: "#/components/schemas/State"}
        payload: {$ref: "#/components/schemas/Payload"}
        result: {$ref: "#/components/schemas/Payload"}
        progress: {$ref: "#/components/schemas/Payload"}
        createdAt: {type: string, format: date-time}
        runAt: {type: string, format: date-time}
        finishedAt: {type: [string, "null"], format: date-time}
        deadlineAt: {type: string, format: date-time}
        reason: {type: [string, "null"]}
        error: {type: [string, "null"]}
        cause: {type: string}
        cancelling: {type: boolean}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        priority: {type: integer}
        group: {type: string}
        tags: {type: array, items: {type: string}}
        uniqueKey: {type: string}
        idempotencyKey: {type: string}
        parentId: {type: string, description: The job or flow that spawned it.}
        eventType: {type: string}
        attributes: {type: object, description: Those of the CloudEvent or the SQS message that became the job., additionalProperties: {type: string}}
        schedule: {type: string}
        scheduledFor: {type: string, format: date-time}
        steps: {type: object}
        checkpoint: {$ref: "#/components/schemas/Payload"}
        log: {type: array, items: {type: object, properties: {at: {type: string, format: date-time}, message: {type: string}}}}
    Attempt:
      type: object
      properties:
        number: {type: [integer, "null"], description: Null for a snooze.}
        startedAt: {type: string, format: date-time}
        finishedAt: {type: [string, "null"], format: date-time}
        worker: {type: string}
        outcome: {type: string}
        error: {type: [string, "null"]}
        stackTrace: {type: string}
    Replay:
      type: object
      description: With a different payload, the job loses its steps and gets a new idempotency key.
      additionalProperties: false
      properties:
        payload: {$ref: "#/components/schemas/Payload"}
    NewFlow:
      type: object
      description: At most 1 MiB. A request to start it may also have the job options of NewJob, for the flow's own job.
      required: [nodes]
      properties:
        name: {$ref: "#/components/schemas/Name"}
        nodes: {type: object, minProperties: 1, maxProperties: 250, additionalProperties: {$ref: "#/components/schemas/NewNode"}}
    NewNode:
      type: object
      description: >-
        A job (queue and payload), a batch (queue, and jobs or open), or a wait (signal). A job may also have the job options
        of NewJob, and a batch may have them as defaults for its jobs.
      properties:
        queue: {$ref: "#/components/schemas/Name"}
        payload: {$ref: "#/components/schemas/Payload"}
        jobs: {type: array, items: {$ref: "#/components/schemas/NewJob"}}
        open: {type: boolean, description: The batch accepts jobs until it is closed.}
        signal: {$ref: "#/components/schemas/Name"}
        timeout: {type: string, description: "A duration or none: of each attempt, or of the wait for the signal."}
        after: {type: array, items: {$ref: "#/components/schemas/Name"}}
        runOn: {type: string, enum: [success, completion]}
        resultsField: {type: string, description: "The payload field that receives the results of after, by node name."}
        compensate:
          type: object
          description: Enqueued if the node succeeded and the flow dies or is cancelled. It may also have job options.
          required: [queue]
          properties:
            queue: {$ref: "#/components/schemas/Name"}
            payload: {$ref: "#/components/schemas/Payload"}
            resultsField: {type: string, description: The payload field that receives the node's own result.}
    Flow:
      type: object
      required: [id, name, state, nodes]
      properties:
        id: {type: string}
        name: {$ref: "#/components/schemas/Name"}
        state: {$ref: "#/components/schemas/State"}
        createdAt: {type: string, format: date-time}
        finishedAt: {type: [string, "null"], format: date-time}
        reason: {type: [string, "null"]}
        error: {type: [string, "null"]}
        nodes: {type: object, additionalProperties: {$ref: "#/components/schemas/Node"}}
    Node:
      type: object
      required: [kind, state, after, counts]
      properties:
        kind: {type: string, enum: [job, batch, signal]}
        state: {type: string, enum: [pending, running, waiting, succeeded, dead, cancelled, skipped]}
        after: {type: array, items: {$ref: "#/components/schemas/Name"}}
        queue: {$ref: "#/components/schemas/Name"}
        signal: {$ref: "#/components/schemas/Name"}
        jobId: {type: string}
        open: {type: boolean}
        counts: {$ref: "#/components/schemas/ChildCounts"}
        result: {$ref: "#/components/schemas/Payload"}
    ChildCounts:
      type: object
      properties: {total: {type: integer}, succeeded: {type: integer}, dead: {type: integer}, cancelled: {type: integer}}
    ChildState: {type: string, enum: [unfinished, succeeded, dead, cancelled]}
    Child:
      type: object
      properties: {id: {type: string}, name: {type: string}, state: {$ref: "#/components/schemas/ChildState"}}
    Workflow:
      type: object
      properties:
        children:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              queue: {$ref: "#/components/schemas/Name"}
              childId: {type: string}
              started: {type: boolean}
              open: {type: boolean}
              detached: {type: boolean}
              complete: {type: boolean}
              counts: {$ref: "#/components/schemas/ChildCounts"}
              result: {$ref: "#/components/schemas/Payload"}
              reason: {type: string}
        waits:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              kind: {type: string, enum: [sleep, signal, children, step-retry]}
              until: {type: string, format: date-time}
        signals:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              value: {$ref: "#/components/schemas/Payload"}
              receivedAt: {type: string, format: date-time}
              consumedBy: {type: string}
        timers:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              until: {type: string, format: date-time}
              signalName: {type: string}
              expired: {type: boolean}
        compensations:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              queue: {$ref: "#/components/schemas/Name"}
              jobId: {type: string}
              state: {type: string, enum: [registered, cleared, enqueued, succeeded, dead, cancelled]}
        compensated: {type: boolean}
    BulkRequest:
      type: object
      description: A filter or ids. Calls on dead jobs take no state. Only a replay of one id takes a payload.
      additionalProperties: false
      properties:
        queue: {$ref: "#/components/schemas/Name"}
        state: {$ref: "#/components/schemas/State"}
        error: {type: string}
        contains: {type: string}
        cause: {type: string}
        group: {type: string}
        tag: {type: string}
        since: {type: string}
        until: {type: string}
        all: {type: boolean}
        ids: {type: array, maxItems: 1000, items: {type: string}}
        dryRun: {type: boolean}
        rate: {$ref: "#/components/schemas/Rate"}
        payload: {$ref: "#/components/schemas/Payload"}
    EraseRequest:
      type: object
      description: The tag is required, here or in the query.
      additionalProperties: false
      properties:
        tag: {type: string}
        queue: {$ref: "#/components/schemas/Name"}
        dryRun: {type: boolean}
    Erasure:
      type: object
      required: [erased, queues, states, stillRunning, failed, dryRun]
      properties:
        erased: {type: integer}
        queues: {type: object, additionalProperties: {type: integer}, description: The erased jobs by queue.}
        states: {type: object, additionalProperties: {type: integer}, description: The erased jobs by the state they were in.}
        stillRunning: {type: integer, description: Erased jobs whose handlers had not returned after 10 seconds.}
        failed: {type: array, items: {type: string}, description: Ids of matching jobs that remain because their statuses are corrupt.}
        dryRun: {type: boolean}
    JobAction: {type: string, enum: [replay, run-now, cancel, delete, delete-dead]}
    BulkSelection:
      type: object
      description: An action, and a filter or ids.
      additionalProperties: false
      required: [action]
      properties:
        action: {$ref: "#/components/schemas/JobAction"}
        queue: {$ref: "#/components/schemas/Name"}
        state: {$ref: "#/components/schemas/State"}
        error: {type: string}
        contains: {type: string}
        cause: {type: string}
        group: {type: string}
        tag: {type: string}
        since: {type: string}
        until: {type: string}
        all: {type: boolean}
        ids: {type: array, maxItems: 1000, items: {type: string}}
    BulkStart:
      type: object
      additionalProperties: false
      properties:
        rate: {$ref: "#/components/schemas/Rate"}
    BulkChange:
      type: object
      properties:
        id: {type: string}
        action: {$ref: "#/components/schemas/JobAction"}
        state: {type: string, enum: [selected, running, interrupted, completed, stopped, failed]}
        target: {type: string}
        queues: {type: array, items: {$ref: "#/components/schemas/Name"}}
        actor: {type: string}
        matched: {type: integer}
        changed: {type: integer}
        skipped: {type: integer}
        remaining: {type: integer}
        skipReasons: {type: array, items: {type: string}}
        rate: {anyOf: [{$ref: "#/components/schemas/Rate"}, {type: "null"}]}
        createdAt: {type: string, format: date-time}
        startedAt: {type: [string, "null"], format: date-time}
        finishedAt: {type: [string, "null"], format: date-time}
        stoppedBy: {type: [string, "null"]}
        error: {type: [string, "null"]}
    BulkResult:
      type: object
      properties:
        matched: {type: integer}
        changed: {type: integer}
        skipped: {type: integer}
        dryRun: {type: boolean}
    Cause:
      type: object
      properties:
        queue: {$ref: "#/components/schemas/Name"}
        cause: {type: string}
        count: {type: integer}
    QueueSettings:
      type: object
      description: In a change, null returns a setting to its default.
      additionalProperties: false
      properties:
        maxAttempts: {type: [integer, "null"]}
        backoff: {anyOf: [{$ref: "#/components/schemas/Backoff"}, {type: "null"}]}
        timeout: {type: [string, "null"], description: A duration or none.}
        maxRunning: {type: [integer, "null"]}
        rateLimit: {anyOf: [{$ref: "#/components/schemas/Rate"}, {type: "null"}]}
        groupMaxRunning: {type: [integer, "null"]}
        groupRateLimit: {anyOf: [{$ref: "#/components/schemas/Rate"}, {type: "null"}]}
        groupOrdered: {type: [boolean, "null"]}
        maxWaiting: {type: [integer, "null"]}
        idempotencyWindow: {anyOf: [{$ref: "#/components/schemas/Duration"}, {type: "null"}]}
        history: {type: [object, "null"], properties: {maxAge: {type: string}, maxJobs: {type: integer}, maxBytes: {type: [integer, string]}}}
        deadline: {type: [string, "null"], description: A duration or none.}
        circuitBreaker: {$ref: "#/components/schemas/CircuitBreaker"}
        groupCircuitBreaker: {$ref: "#/components/schemas/CircuitBreaker"}
        onDead: {type: [string, "null"], description: The queue that gets one job for each job that dies here.}
        runLog: {type: [boolean, "null"], description: Whether each finished job is written to the SQL run log.}
    Queue:
      type: object
      properties:
        name: {$ref: "#/components/schemas/Name"}
        paused: {type: boolean}
        settings: {$ref: "#/components/schemas/QueueSettings"}
        workers: {type: integer}
        oldestWaitingMs: {type: integer}
        counts: {$ref: "#/components/schemas/Counts"}
        totals: {$ref: "#/components/schemas/Totals"}
        heldUntil: {type: string, format: date-time}
        owner: {type: string}
        circuit: {$ref: "#/components/schemas/OpenCircuit"}
        openGroupCircuits: {type: integer}
        configuredGroups: {type: integer}
        warning: {type: string, description: "Only in the response to a change: why a setting may not have the effect that it suggests."}
    CircuitBreaker:
      type: [object, integer, "null"]
      description: A number is the failures alone.
      additionalProperties: false
      properties:
        failures: {type: integer, minimum: 1, maximum: 100}
        probeInterval: {$ref: "#/components/schemas/Duration"}
        maxOutage: {$ref: "#/components/schemas/Duration"}
    OpenCircuit:
      type: object
      properties:
        openedAt: {type: string, format: date-time}
        nextProbeAt: {type: string, format: date-time}
        lastFailedJob: {type: string}
    GroupSettings:
      type: object
      description: In a change, null removes the group's own limit.
      additionalProperties: false
      properties:
        maxRunning: {type: [integer, "null"]}
        rateLimit: {anyOf: [{$ref: "#/components/schemas/Rate"}, {type: "null"}]}
        paused: {type: [boolean, "null"]}
    NamedGroupSettings:
      type: object
      properties:
        name: {type: string}
        settings: {$ref: "#/components/schemas/GroupSettings"}
    Group:
      type: object
      properties:
        queue: {$ref: "#/components/schemas/Name"}
        name: {type: string}
        settings: {$ref: "#/components/schemas/GroupSettings"}
        waiting: {type: integer}
        running: {type: integer}
        heldUntil: {type: string, format: date-time}
        circuit: {$ref: "#/components/schemas/OpenCircuit"}
    Counts:
      type: object
      properties:
        scheduled: {type: integer}
        waiting: {type: integer}
        running: {type: integer}
        retrying: {type: integer}
        suspended: {type: integer}
        dead: {type: integer}
    Totals:
      type: object
      properties:
        enqueued: {type: integer}
        succeeded: {type: integer}
        failedAttempts: {type: integer}
        cancelled: {type: integer}
        died: {type: integer}
    NewSchedule:
      type: object
      description: It has exactly one of cron, every and after, and either a queue or a flow.
      additionalProperties: false
      properties:
        flow: {$ref: "#/components/schemas/NewFlow"}
        queue: {$ref: "#/components/schemas/Name"}
        payload: {$ref: "#/components/schemas/Payload"}
        cron: {type: string}
        every: {$ref: "#/components/schemas/Duration"}
        after: {$ref: "#/components/schemas/Duration"}
        zone: {type: string}
        overlap: {type: string, enum: [skip, wait, replace, allow]}
        missed: {type: string, enum: [once, all, skip]}
        startWithin: {$ref: "#/components/schemas/Duration"}
        expectSuccessWithin: {$ref: "#/components/schemas/Duration"}
    Schedule:
      type: object
      properties:
        id: {$ref: "#/components/schemas/Name"}
        queue: {$ref: "#/components/schemas/Name"}
        payload: {$ref: "#/components/schemas/Payload"}
        cron: {type: string}
        every: {$ref: "#/components/schemas/Duration"}
        after: {$ref: "#/components/schemas/Duration"}
        zone: {type: string}
        overlap: {type: string, enum: [skip, wait, replace, allow]}
        missed: {type: string, enum: [once, all, skip]}
        startWithin: {$ref: "#/components/schemas/Duration"}
        expectSuccessWithin: {$ref: "#/components/schemas/Duration"}
        paused: {type: boolean}
        owner: {type: string}
        version: {type: string, description: The value of the ETag.}
        nextRunAt: {type: [string, "null"], format: date-time}
        lastSuccessAt: {type: [string, "null"], format: date-time}
        next: {type: array, items: {type: string, format: date-time}}
        error: {type: [string, "null"]}
        troubles: {type: array, items: {$ref: "#/components/schemas/Trouble"}}
        explanation: {anyOf: [{$ref: "#/components/schemas/Explanation"}, {type: "null"}]}
    Trouble:
      type: object
      properties:
        schedule: {$ref: "#/components/schemas/Name"}
        queue: {$ref: "#/components/schemas/Name"}
        kind: {type: string}
        since: {type: string, format: date-time}
        problem: {type: string}
        fix: {type: string}
    Explanation:
      type: object
      properties:
        when: {type: string}
        clockChanges: {type: string}
        ifSlow: {type: string}
        ifFails: {type: string}
        ifMissed: {type: string}
    Range:
      type: object
      additionalProperties: false
      required: [from, to]
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
    Tick:
      type: object
      properties:
        scheduledFor: {type: string, format: date-time}
        kind: {type: string, enum: [schedule, trigger, backfill]}
        outcome: {type: string}
        reason: {type: string}
        queue: {$ref: "#/components/schemas/Name"}
        jobId: {type: [string, "null"]}
        finishedAt: {type: [string, "null"], format: date-time}
        durationMs: {type: [integer, "null"]}
    CloudEvent:
      type: object
      required: [specversion, id, source, type]
      properties:
        specversion: {const: "1.0"}
        id: {type: string}
        source: {type: string}
        type: {type: string}
        subject: {type: string}
        time: {type: string, format: date-time}
        datacontenttype: {type: string}
        data: {$ref: "#/components/schemas/Payload"}
        data_base64: {type: string}
    Subscribers:
      type: object
      additionalProperties: false
      required: [queues]
      properties:
        queues: {type: array, items: {$ref: "#/components/schemas/Name"}}
    Subscription:
      type: object
      properties:
        type: {type: string}
        queues: {type: array, items: {$ref: "#/components/schemas/Name"}}
        owner: {type: string}
    Claim:
      type: object
      additionalProperties: false
      properties:
        worker: {type: string, pattern: "^[A-Za-z0-9._-]{1,100}$", default: unnamed}
        maxJobs: {type: integer, minimum: 1, maximum: 500, default: 1}
        wait: {$ref: "#/components/schemas/Duration", description: At most 5m., default: 0s}
        lease: {$ref: "#/components/schemas/Duration", description: At most 12h., default: 30s}
        reports: {$ref: "#/components/schemas/Reports"}
    ClaimedJob:
      type: object
      required: [token, id, payload, attempt, maxAttempts, idempotencyKey, leaseExpiresAt, steps, checkpoint]
      properties:
        token: {type: string, description: Authorizes reports on this attempt of this job.}
        id: {type: string}
        payload: {$ref: "#/components/schemas/Payload"}
        attempt: {type: integer}
        maxAttempts: {type: integer}
        idempotencyKey: {type: string}
        leaseExpiresAt: {type: string, format: date-time}
        timeoutMs: {type: integer, description: How long the attempt may take from its claim. Absent if there is no limit.}
        prefetchable: {type: boolean, description: Whether a worker may claim more such jobs than it can start at once.}
        steps: {type: object, description: The values of the steps that earlier attempts saved, additionalProperties: {}}
        checkpoint: {description: "The last checkpoint of an earlier attempt, or null."}
        group: {type: string}
        eventType: {type: string}
        scheduledFor: {type: string, format: date-time}
        parentId: {type: string}
        traceparent: {type: string}
        tracestate: {type: string}
        attributes: {type: object, additionalProperties: {type: string}}
    Reports: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Report"}}
    Report:
      type: object
      additionalProperties: false
      required: [token, action]
      properties:
        token: {type: string}
        action: {type: string, enum: [succeed, fail, giveUp, snooze, throttle, release, extend, step, checkpoint, progress, log]}
        result: {description: For succeed. Any JSON value of up to 1 MiB.}
        error: {type: string, description: For fail and giveUp.}
        stackTrace: {type: string, description: For fail and giveUp.}
        retryAfter: {$ref: "#/components/schemas/Duration", description: For fail. It replaces the backoff.}
        delay: {$ref: "#/components/schemas/Duration", description: "For snooze, throttle and release."}
        lease: {$ref: "#/components/schemas/Duration", description: For extend. The default is the lease of the claim.}
        name: {type: string, description: "For step. For log, it distinguishes equal lines."}
        value: {description: "For step, checkpoint, progress and log."}
    ReportResult:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [applied, stale, rejected]}
        error: {type: string, description: Why the report was rejected.}
        cancelled: {type: boolean, description: "For extend, whether the job has been cancelled."}
        leaseExpiresAt: {type: string, format: date-time}
    Worker:
      type: object
      properties:
        id: {type: string}
        host: {type: string}
        pid: {type: integer}
        startedAt: {type: string, format: date-time}
        seenAt: {type: string, format: date-time}
        draining: {type: boolean}
        running: {type: integer}
        capacity: {type: integer}
        loopLagMs: {type: integer}
        queues: {type: array, items: {$ref: "#/components/schemas/Load"}}
        stuck: {type: array, items: {type: string}}
    Load:
      type: object
      properties:
        name: {$ref: "#/components/schemas/Name"}
        concurrency: {type: integer}
        running: {type: integer}
    Finding:
      type: object
      properties:
        id: {type: string, description: The same for as long as the problem lasts.}
        kind: {type: string, examples: [dead-jobs, no-worker, tick-missed, redis-full]}
        severity: {type: string, enum: [critical, warning, notice]}
        subject: {type: string}
        queue: {$ref: "#/components/schemas/Name"}
        schedule: {$ref: "#/components/schemas/Name"}
        cause: {type: string}
        problem: {type: string}
        fix: {type: string}
    Change:
      type: object
      properties:
        at: {type: string, format: date-time}
        actor: {type: string}
        action: {type: string}
        target: {type: string}
        detail: {type: string}
    Health:
      type: object
      properties:
        status: {type: string, enum: [UP, DOWN]}
        problems: {type: array, items: {type: string}}
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        field: {type: string, description: Where in the input the fault is.}
        outcomeUnknown: {type: boolean, description: Whether Redis may have applied the call.}
        ids: {type: array, items: {type: string}, description: The ids that the jobs have if they were stored.}
        accepted: {type: integer, description: How many jobs of a batch or an event were stored.}
        remainingQueues: {type: array, items: {type: string}, description: The queues that an event was not stored in.}
        acceptedIds: {type: array, items: {type: string}}
        changed: {type: integer, description: How many jobs a bulk change had changed when it stopped.}
