// An attachment is stored once, as `blob:DIGEST`. The set `holders:DIGEST` has the reviews that hold it, and the set
// `s:ID` a review's digests. Format 1 kept a copy for each review, in the hash `b:ID`.

/**
 * Lua functions for a script that has set `prefix`. Bytes that are there already are set again only if damaged, and
 * a key of the wrong type does not stop the script halfway.
 */
export const BLOBS = `
local function putBlob(id, digest, bytes)
  if redis.pcall('GET', prefix .. 'blob:' .. digest) ~= bytes then redis.call('SET', prefix .. 'blob:' .. digest, bytes) end
  redis.call('SADD', prefix .. 'holders:' .. digest, id)
  redis.call('SADD', prefix .. 's:' .. id, digest)
end
local function releaseBlobs(id)
  local digests = redis.pcall('SMEMBERS', prefix .. 's:' .. id)
  redis.call('DEL', prefix .. 's:' .. id, prefix .. 'b:' .. id)
  for _, digest in ipairs(digests) do
    redis.call('SREM', prefix .. 'holders:' .. digest, id)
    if redis.call('EXISTS', prefix .. 'holders:' .. digest) == 0 then redis.call('DEL', prefix .. 'blob:' .. digest) end
  end
end`;

/** ARGV: a review's id. */
export const RELEASE_BLOBS = `local prefix = KEYS[1]${BLOBS}
releaseBlobs(ARGV[1])`;

/** ARGV: a review's id, a digest, and the positions of the first and the last byte. */
export const READ_BLOB = `
local prefix, id, digest = KEYS[1], ARGV[1], ARGV[2]
if redis.call('SISMEMBER', prefix .. 's:' .. id, digest) == 1 then
  return redis.call('GETRANGE', prefix .. 'blob:' .. digest, ARGV[3], ARGV[4])
end
local bytes = redis.call('HGET', prefix .. 'b:' .. id, digest)
return bytes and string.sub(bytes, ARGV[3] + 1, ARGV[4] + 1)`;
