-- The ACL rules that the user lacks, as text. Read-only. ARGV[1] is the namespace. It touches no key, so any node can answer.
local key, channel = ARGV[1] .. ':{@}:format', ARGV[1] .. ':ended'

-- Every command that is given a key, by its minimum number of arguments.
local KEYED = {
  'EXISTS GET HGETALL HKEYS HLEN HVALS LLEN LPOP SCARD SMEMBERS SRANDMEMBER UNLINK ZPOPMIN',
  'HDEL HEXISTS HGET HMGET HSCAN HSTRLEN LINDEX LPOS LPUSH PEXPIRE RPUSH SADD SET SISMEMBER SMISMEMBER ' ..
    'SREM ZMSCORE ZRANK ZREM ZSCAN ZSCORE',
  'HINCRBY HSET LRANGE LSET LTRIM ZADD ZCOUNT ZRANGE ZRANGEBYLEX ZRANGEBYSCORE ZREMRANGEBYRANK ZREMRANGEBYSCORE ' ..
    'ZREVRANGEBYLEX',
}

local missing = {}
local function checkCommand(command, ...)
  -- A hosted service may have no way to ask.
  local checked, allowed = pcall(function(...) return redis.acl_check_cmd(...) end, command, ...)
  if checked and not allowed then missing[#missing + 1] = '+' .. string.lower(command) end
end

local keyed = 0
for count, commands in ipairs(KEYED) do
  for command in string.gmatch(commands, '%u+') do
    checkCommand(command, unpack({key, key, key}, 1, count))
    keyed = keyed + 1
  end
end
if #missing == keyed then missing = {'~' .. ARGV[1] .. ':* or every command on keys'} end

local before = #missing
checkCommand('PUBLISH', channel, '')
checkCommand('SUBSCRIBE', channel)
if #missing == before + 2 then missing[#missing + 1] = 'or &' .. ARGV[1] .. ':*' end
checkCommand('UNSUBSCRIBE')
checkCommand('TIME')
checkCommand('WAIT', '0', '0')
return table.concat(missing, ' ')
