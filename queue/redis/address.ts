import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import type { RedisOptions } from 'ioredis';
import { InvalidConfigError, messageOf } from '../../src/gate/errors.ts';

const SENTINEL_PORT = 26_379;
const SENTINEL_TIMEOUT = 1000;

/** What `REDIS_URL` says. */
export interface RedisAddress {
  /** Host and port, or the name of a Sentinel's primary. It holds no credentials. */
  where: string;
  /** The URL for ioredis, without the gate's own parameters. */
  url: string;
  options: Omit<RedisOptions, 'replyMapping'>;
  /** How many replicas must hold a write before it is acknowledged. */
  waitReplicas: number;
}

const invalid = (problem: string): Error => new InvalidConfigError(`REDIS_URL: ${problem}`);

export function readAddress(text: string): RedisAddress {
  const url = new URL(text);
  const take = (name: string): string | undefined => {
    const values = url.searchParams.getAll(name);
    url.searchParams.delete(name);
    return values.length > 0 ? values.join(',') : undefined;
  };
  const [listed, caFile, waitReplicas = '0'] = ['sentinels', 'caFile', 'waitReplicas'].map(take);
  if (!/^\d{1,2}$/.test(waitReplicas)) throw invalid('waitReplicas must be a number of replicas, such as 1.');
  if (caFile !== undefined && url.protocol !== 'rediss:') throw invalid('caFile needs a rediss:// URL.');

  const sentinels = listed?.split(',').map(readSentinel);
  const hostnames = [url.hostname, ...(sentinels ?? []).map(({ host }) => host)];
  const tls = url.protocol === 'rediss:' ? tlsOptions(hostnames, caFile) : undefined;
  const options: RedisAddress['options'] = {
    ...(tls && { tls }),
    ...(sentinels && {
      name: url.hostname,
      sentinels,
      sentinelCommandTimeout: SENTINEL_TIMEOUT,
      failoverDetector: true,
      ...(tls && { enableTLSForSentinelMode: true, sentinelTLS: tls }),
    }),
  };
  return { where: url.host, url: url.href, options, waitReplicas: Number(waitReplicas) };
}

function readSentinel(text: string): { host: string; port: number } {
  const [, bracketed, plain, port = SENTINEL_PORT] =
    /^(?:\[([\da-f:]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i.exec(text.trim()) ?? [];
  const host = bracketed ?? plain;
  if (!host || Number(port) > 65_535)
    throw invalid('sentinels must list hosts and ports, such as 10.0.0.1:26379,10.0.0.2:26379.');
  return { host, port: Number(port) };
}

function tlsOptions(hostnames: string[], caFile: string | undefined): ConnectionOptions {
  return {
    ...(caFile !== undefined && { ca: readCertificates(caFile) }),
    // A Cluster or a Sentinel often names its nodes by IP address, while their certificate names a host in the URL.
    checkServerIdentity(host, certificate) {
      const mismatch = checkServerIdentity(host, certificate);
      const fits = (name: string): boolean => !checkServerIdentity(name, certificate);
      return mismatch && isIP(host) && hostnames.some(fits) ? undefined : mismatch;
    },
  };
}

function readCertificates(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw invalid(`caFile cannot be read. ${messageOf(error)}`);
  }
}
