import { afterEach, vi } from 'vitest';
import { onRedis } from '../support/gate.ts';
import { timersContract } from './timers.ts';

afterEach(() => void vi.useRealTimers());

onRedis(timersContract);
