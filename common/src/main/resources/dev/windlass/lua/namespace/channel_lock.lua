-- Which scheduler sends to one alert channel, and what has been sent. The hash `alerts` has the lock under the channel's
-- digest, and the notification state, which is opaque here, under "digest =".
-- Request: action (acquire, save or release), channel, scheduler, millis, and for save the state.
-- Response: owner or backup (stored as holder and deputy), if the caller is that; state, for an owner that did not write it last.
-- Writes: alerts.
-- Retry: safe.
local call = require('call')
local keys = require('keys')

local request, now = call.request, call.now
local ABANDONED_AFTER_MILLIS = 7 * 24 * 3600 * 1000
call.checkDeadline()

local channel, me, actions = request.channel, request.scheduler, {}
local packed = redis.call('HGET', keys.alerts, channel)
local lock = packed and cmsgpack.unpack(packed) or {expires = 0}

local function removeAbandonedChannels()
  for _, other in ipairs(redis.call('HKEYS', keys.alerts)) do
    local stored = other ~= channel and not string.find(other, ' ') and redis.call('HGET', keys.alerts, other)
    if stored and cmsgpack.unpack(stored).expires < now - ABANDONED_AFTER_MILLIS then
      redis.call('HDEL', keys.alerts, other, other .. ' =')
    end
  end
end

function actions.acquire()
  if lock.holder == me or lock.expires <= now then
    if lock.holder ~= me then removeAbandonedChannels() end
    if lock.deputy == me then lock.deputy = nil end
    lock.holder, lock.expires = me, now + request.millis
    return {owner = true, state = lock.writer ~= me and redis.call('HGET', keys.alerts, channel .. ' =') or nil}
  end
  if lock.deputy and lock.deputy ~= me and lock.deputyExpires > now then return {} end
  lock.deputy, lock.deputyExpires = me, now + request.millis
  return {backup = true}
end

function actions.save()
  if lock.holder ~= me then return {} end
  redis.call('HSET', keys.alerts, channel .. ' =', request.state)
  lock.writer, lock.expires = me, now + request.millis
  return {owner = true}
end

function actions.release()
  if lock.holder == me then lock.holder, lock.expires = nil, now end
  if lock.deputy == me then lock.deputy = nil end
  return {}
end

local response = actions[request.action]()
redis.call('HSET', keys.alerts, channel, cmsgpack.pack(lock))
return call.respond(response)
