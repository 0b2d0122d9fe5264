-- Answers with the request, as cmsgpack has read and written it.
local call = require('call')

return call.respond(call.request)
