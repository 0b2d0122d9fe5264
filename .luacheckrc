-- Redis runs Lua 5.1. LuaAssembler.java replaces the constants with literals, and provides `require`.
std = 'lua51'
max_line_length = 160
read_globals = {'redis', 'cmsgpack', 'struct', 'ARGV', 'KEYS', 'KEY', 'ALL_QUEUE_KEYS', 'BATCH_SIZE', 'SLOW_BATCH_SIZE', 'FORMAT', 'ID_LENGTH', 'NEVER'}
include_files = {'common/src/**/*.lua'}
