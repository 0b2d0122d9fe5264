-- Encodes request.meta, and responds with what each reader makes of it.
local call = require('call')
local metaEncoding = require('meta_encoding')

local packed = metaEncoding.encode(call.request.meta, 1, 2)
return call.respond({
  decoded = metaEncoding.decode(packed),
  decodedAsMap = cmsgpack.unpack(packed),
  decodedAfterFirstRelease = metaEncoding.decode(cmsgpack.pack(cmsgpack.unpack(packed))),
  appended = metaEncoding.decode((metaEncoding.addWaitingJobs(packed, 3))),
  header = {metaEncoding.readHeader(packed)},
  headerAfterFirstRelease = {metaEncoding.readHeader(cmsgpack.pack(cmsgpack.unpack(packed)))},
})
