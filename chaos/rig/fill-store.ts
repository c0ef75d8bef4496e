import { statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { RedisServer } from '../../test/support/redis.ts';
import { until } from '../until.ts';
import type { GateProcess } from './gate-process.ts';

const NOTICE_WITHIN = 5000;
const SAYS_FULL = /Raise maxmemory|Free some space/;

/** Leaves the store no room, and gives a function that makes room again. */
export type Fill = () => Promise<() => unknown>;

export async function fillRedis(server: RedisServer): ReturnType<Fill> {
  await server.call('CONFIG', 'SET', 'maxmemory', 1);
  return () => server.call('CONFIG', 'SET', 'maxmemory', 0);
}

/** In turn no byte can be written, and the file only cannot grow, which fails a commit halfway. */
export function diskFiller(gates: GateProcess[], file: string): Fill {
  let turn = 0;
  return async () => {
    const limit = turn++ % 2 === 0 ? 0 : statSync(file).size;
    for (const gate of gates) gate.limitFiles(limit);
    return () => gates.map((gate) => gate.limitFiles('unlimited'));
  };
}

/** Keeps the store full for a time after a gate has said so. False if none did. */
export async function keepFull(fill: Fill, gates: GateProcess[], milliseconds: number): Promise<boolean> {
  const complaints = gates.map((gate) => gate.listenFor(SAYS_FULL));
  const makeRoom = await fill();
  try {
    const noticed = await until(
      () => {
        for (const { port } of gates)
          fetch(`http://127.0.0.1:${port}/readyz`, { method: 'HEAD' }).catch(() => {});
        return complaints.some((heard) => heard());
      },
      NOTICE_WITHIN,
      250,
    );
    await delay(milliseconds);
    return noticed === true;
  } finally {
    await makeRoom();
  }
}
