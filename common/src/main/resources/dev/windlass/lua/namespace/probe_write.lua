-- Makes a write that replicas must confirm, and removes it. It runs when Redis is out of memory.
-- Request and response: empty.
-- Writes: probe.
-- Retry: safe.
local keys = require('keys')

redis.call('SET', keys.probe, 1)
redis.call('UNLINK', keys.probe)
return require('call').respond({})
