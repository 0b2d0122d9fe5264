-- A queue's `meta` is one MessagePack map. Treating it as such would cost more than the rest of a small call, so its first
-- entries have a fixed order and width, and a usual enqueue changes them in place:
--   appendUntil    until when adding fast-path jobs needs no other work
--   keyWindow      the queue's idempotency window
--   format, totals, list, counts and history, with every number as a float
-- The first release reads the same map. It writes no whole number as a float, so what it has encoded lacks the signature.
local metaEncoding = {}
local MAP16, FIXMAP, HEADER_ENTRY_COUNT = 0xde, 0x80, 7
-- Each literal is a MessagePack key (0xa0 + length), after the header of its map (0x80 + size) and before the float tag (0xcb).
local SIGNATURE = '\171appendUntil\203'
local HEADER_TO_WRITE = '>BHc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0dc0'
local HEADER_TO_READ = '>c16dc11dc8dc19dc16dc11dc6dc10dc12dc6dc6dc17dc11dc9dc10dc6dc11dc15dc7dc9d'
-- The same bytes, split around totals.enqueued, list.live and counts.waiting.
local WAITING_COUNTERS = '>c153dc12dc45d'

function metaEncoding.encode(meta, appendUntil, keyWindow)
  local format, totals, list, counts, history = meta.format, meta.totals, meta.list, meta.counts, meta.history
  meta.appendUntil, meta.keyWindow, meta.format, meta.totals, meta.list, meta.counts, meta.history = nil, nil, nil, nil, nil, nil, nil
  local rest = cmsgpack.pack(meta)
  meta.format, meta.totals, meta.list, meta.counts, meta.history = format, totals, list, counts, history
  local tag, high, low = string.byte(rest, 1, 3)
  return struct.pack(HEADER_TO_WRITE, MAP16, HEADER_ENTRY_COUNT + (tag == MAP16 and high * 256 + low or tag - FIXMAP),
    SIGNATURE, appendUntil, '\169keyWindow\203', keyWindow, '\166format\203', format,
    '\166totals\133\169succeeded\203', totals.succeeded, '\174failedAttempts\203', totals.failedAttempts,
    '\169cancelled\203', totals.cancelled, '\164died\203', totals.died or 0, '\168enqueued\203', totals.enqueued,
    '\164list\131\164live\203', list.live, '\164gone\203', list.gone, '\164head\203', list.head,
    '\166counts\134\167waiting\203', counts.waiting, '\169scheduled\203', counts.scheduled, '\167running\203', counts.running,
    '\168retrying\203', counts.retrying, '\164dead\203', counts.dead, '\169suspended\203', counts.suspended or 0,
    '\167history\131\164jobs\203', history.jobs, '\165bytes\203', history.bytes, '\167dropped\203', history.dropped,
    string.sub(rest, tag == MAP16 and 4 or 2))
end

-- Returns appendUntil, keyWindow and format, or nothing if `encode` did not write `packed`.
function metaEncoding.readHeader(packed)
  if #packed < 64 then return end
  local signature, appendUntil, _, keyWindow, _, format = struct.unpack('>c13dc11dc8d', packed, 4)
  if signature == SIGNATURE then return appendUntil, keyWindow, format end
end

function metaEncoding.decode(packed)
  if string.sub(packed, 4, 16) ~= SIGNATURE then
    local meta = cmsgpack.unpack(packed)
    meta.counts.suspended = meta.counts.suspended or 0
    return meta
  end
  local _, _, _, _, _, format, _, succeeded, _, failedAttempts, _, cancelled, _, died, _, enqueued, _, live, _, gone, _, head, _, waiting,
    _, scheduled, _, running, _, retrying, _, dead, _, suspended, _, jobCount, _, byteCount, _, dropped,
    offset = struct.unpack(HEADER_TO_READ, packed)
  local meta = {
    totals = {enqueued = enqueued, succeeded = succeeded, failedAttempts = failedAttempts, cancelled = cancelled, died = died},
    list = {live = live, gone = gone, head = head}, history = {jobs = jobCount, bytes = byteCount, dropped = dropped},
    counts = {scheduled = scheduled, waiting = waiting, running = running, retrying = retrying, dead = dead, suspended = suspended},
    -- Listing the usual fields spares the table a rehash.
    format = format, sequence = nil, listed = nil, served = nil, tidyAt = nil,
  }
  local entries = {cmsgpack.unpack_limit(packed, #packed, offset - 1)}
  for i = 2, #entries, 2 do meta[entries[i]] = entries[i + 1] end
  return meta
end

-- Returns `packed` with more jobs in the waiting list, and the previous total of enqueued jobs.
function metaEncoding.addWaitingJobs(packed, jobCount)
  local start, enqueued, liveKey, live, waitingKey, waiting, offset = struct.unpack(WAITING_COUNTERS, packed)
  local rest = string.sub(packed, offset)
  return struct.pack('>c0dc0dc0dc0', start, enqueued + jobCount, liveKey, live + jobCount, waitingKey, waiting + jobCount, rest), enqueued
end

return metaEncoding
