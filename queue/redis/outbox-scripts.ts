import { FORMAT } from '../../src/gate/review/state.ts';
import { LOCK_DURATION, RETRY_DELAY } from '../../src/gate/store.ts';
import { SHARE } from '../lines.ts';
import { SUSPECT_AFTER } from '../workers.ts';

// A job is in exactly one sorted set until a write drops it:
//   outbox:LINE   waiting, by the time that it is due
//   taken:LINE    running or handed to BullMQ, by the time at which to check on it
// Beside them:
//   lines:LANE    the lane's lines that may hold jobs
//   moved         for a job that is not where its write put it, the set that it is in
//   running:JOB   the lease, which names its holder and expires
//   starts        for a job, how often it was started since it last ended

/** Lua functions for the scripts that touch the outbox. They need `prefix` and the store's `now`. */
export const OUTBOX = `
local function move(job, from, to, score)
  redis.call('ZADD', prefix .. to, score, job)
  redis.call('HSET', prefix .. 'moved', job, to)
  if from then redis.call('ZREM', prefix .. from, job) end
end
local function listLine(lane, line)
  if line ~= lane then redis.call('ZADD', prefix .. 'lines:' .. lane, 0, line) end
end
local function unlist(job, work)
  local moved = redis.call('HGET', prefix .. 'moved', job)
  if moved then
    redis.call('HDEL', prefix .. 'moved', job)
    return redis.call('ZREM', prefix .. moved, job)
  end
  if redis.call('ZREM', prefix .. 'outbox:' .. work.line, job) == 0 and work.line ~= work.lane then
    redis.call('ZREM', prefix .. 'outbox:' .. work.lane, job)
  end
end
local function takeLease(job, holder)
  if not redis.call('SET', prefix .. 'running:' .. job, holder, 'NX', 'PX', ${LOCK_DURATION}) then return nil end
  local crashes = tonumber(redis.call('HGET', prefix .. 'starts', job) or 0)
  if crashes < ${SUSPECT_AFTER} then redis.call('HSET', prefix .. 'starts', job, crashes + 1) end
  return crashes
end
local function dropWork(job, work)
  unlist(job, work)
  redis.call('HDEL', prefix .. 'starts', job)
end
-- With a holder, the job is leased to it if the line has room and nothing waits ahead. Then it returns its crashes.
local function putWork(job, work, holder)
  listLine(work.lane, work.line)
  local outbox, taken = 'outbox:' .. work.line, 'taken:' .. work.line
  local crashes = holder
    and redis.call('ZCARD', prefix .. taken) < ${SHARE}
    and redis.call('ZCOUNT', prefix .. outbox, '-inf', work.at) == 0
    and takeLease(job, holder)
  if crashes then move(job, nil, taken, now + ${LOCK_DURATION}) else redis.call('ZADD', prefix .. outbox, work.at, job) end
  return crashes
end`;

/**
 * ARGV: the holder, its time, then in JSON the jobs that it releases, its lanes and their reduced shares.
 * Returns the milliseconds until the next sweep is needed, or -1, and then a line and a job for each job to hand to BullMQ.
 */
export const SWEEP = `
local holder, time, shares = ARGV[1], tonumber(ARGV[2]), cjson.decode(ARGV[5])
for _, ended in ipairs(cjson.decode(ARGV[3])) do
  local lease, taken = prefix .. 'running:' .. ended.job, 'taken:' .. ended.line
  redis.call('HDEL', prefix .. 'starts', ended.job)
  if (redis.call('GET', lease) or holder) == holder then
    redis.call('DEL', lease)
    if redis.call('ZSCORE', prefix .. taken, ended.job) then
      listLine(ended.lane, ended.retryLine)
      move(ended.job, taken, 'outbox:' .. ended.retryLine, ended.again)
    end
  end
end

local result = { -1 }
local function wakeIn(wait)
  if result[1] < 0 or wait < result[1] then result[1] = math.max(math.ceil(wait), 0) end
end
local function isRunning(job) return redis.call('EXISTS', prefix .. 'running:' .. job) == 1 end
local function handOver(job, line, from)
  move(job, from, 'taken:' .. line, now + ${LOCK_DURATION})
  table.insert(result, line)
  table.insert(result, job)
end
local function sweepLine(line)
  local outbox, taken = prefix .. 'outbox:' .. line, prefix .. 'taken:' .. line
  for _, job in ipairs(redis.call('ZRANGEBYSCORE', taken, '-inf', now)) do
    local left = redis.call('PTTL', prefix .. 'running:' .. job)
    if left < 0 then handOver(job, line) else redis.call('ZADD', taken, now + left + 1, job) end
  end
  local room = math.max((shares[line] or ${SHARE}) - redis.call('ZCARD', taken), 0)
  for _, job in ipairs(redis.call('ZRANGEBYSCORE', outbox, '-inf', ARGV[2], 'LIMIT', 0, room)) do
    if isRunning(job) then wakeIn(${RETRY_DELAY}) else handOver(job, line, 'outbox:' .. line) end
  end
  local nextDue = redis.call('ZRANGEBYSCORE', outbox, '(' .. ARGV[2], '+inf', 'WITHSCORES', 'LIMIT', 0, 1)[2]
  if nextDue and room > 0 then wakeIn(nextDue - time) end
  local nextCheck = redis.call('ZRANGE', taken, 0, 0, 'WITHSCORES')[2]
  if nextCheck then wakeIn(nextCheck - now) end
end
local function holdsJobs(line) return redis.call('EXISTS', prefix .. 'outbox:' .. line, prefix .. 'taken:' .. line) > 0 end

for _, lane in ipairs(cjson.decode(ARGV[4])) do
  if holdsJobs(lane) then sweepLine(lane) end
  for _, line in ipairs(redis.call('ZRANGE', prefix .. 'lines:' .. lane, 0, -1)) do
    if holdsJobs(line) then sweepLine(line) else redis.call('ZREM', prefix .. 'lines:' .. lane, line) end
  end
end
-- The release before would not find a job that has moved.
if #result > 1 and tonumber(redis.call('GET', prefix .. 'format') or 0) < ${FORMAT} then
  redis.call('SET', prefix .. 'format', ${FORMAT})
end
return result`;

/** ARGV: holder, line, job. Leases a job that BullMQ has brought, if it is still wanted, and returns its crashes. */
export const CLAIM = `
if not redis.call('ZSCORE', prefix .. 'taken:' .. ARGV[2], ARGV[3]) then return nil end
return takeLease(ARGV[3], ARGV[1])`;

/** ARGV: the holder, then its jobs. */
export const RENEW = `
for index = 2, #ARGV do
  local lease = prefix .. 'running:' .. ARGV[index]
  if (redis.call('GET', lease) or ARGV[1]) == ARGV[1] then redis.call('SET', lease, ARGV[1], 'PX', ${LOCK_DURATION}) end
end`;
