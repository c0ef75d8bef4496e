import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { limitFiles } from '../../test/support/limit-files.ts';

const RESTART_DELAY = 200;
const STORE_DOWN = /(Redis at|The store) \S+ cannot be used/;

/** One `human-gate serve`, started again whenever it ends, as a supervisor would. */
export interface GateProcess {
  port: number;
  /** It has said that it is ready, and has been neither killed nor frozen since. */
  isUp(): boolean;
  kill(): Promise<void>;
  /** Stops it in mid-step and lets it go on later, as a long pause of its machine would. */
  freeze(milliseconds: number): Promise<void>;
  /** Lets none of its files grow past this size, until it is started again. */
  limitFiles(bytes: number | 'unlimited'): void;
  /** Gives a function that says whether it has logged this since. */
  listenFor(words: RegExp): () => boolean;
  lastWords(): string;
  stop(): Promise<void>;
}

interface Launch {
  command: string;
  cwd: string;
  port: number;
  env: Record<string, string>;
  onCrash(lastWords: string): void;
}

export function superviseGate({ command, cwd, port, env, onCrash }: Launch): GateProcess {
  let child: ChildProcess;
  let state: 'starting' | 'up' | 'frozen' | 'down';
  let restart: NodeJS.Timeout | undefined;
  let stopped = false;
  let lastWords = '';
  let awaited: { words: RegExp; heard: boolean } | undefined;

  function start(): void {
    state = 'starting';
    lastWords = '';
    // Nothing is inherited, so no setting of this machine can point a gate at a real service.
    child = spawn(process.execPath, [command, 'serve'], { cwd, env: { ...env, HUMAN_GATE_PORT: `${port}` } });
    child.stderr?.on('data', (text) => {
      lastWords = `${lastWords}${text}`.slice(-4000);
      if (awaited?.words.test(`${text}`)) awaited.heard = true;
    });
    child.stdout?.on('data', (text) => {
      if (state === 'starting' && `${text}`.includes('human-gate is ready')) state = 'up';
    });
    child.once('close', (code, signal) => {
      // Refusing to start while the store is down is no crash.
      const refused = state === 'starting' && STORE_DOWN.test(lastWords);
      if (state !== 'down' && !refused) onCrash(`a gate ended with ${signal ?? code}: ${lastWords}`);
      state = 'down';
      if (!stopped) restart = setTimeout(start, RESTART_DELAY);
    });
  }

  async function kill(): Promise<void> {
    state = 'down';
    if (child.kill('SIGKILL')) await once(child, 'close');
  }

  start();
  return {
    port,
    isUp: () => state === 'up',
    kill,
    async freeze(milliseconds) {
      const frozen = child;
      state = 'frozen';
      frozen.kill('SIGSTOP');
      await delay(milliseconds);
      if (frozen.kill('SIGCONT') && state === 'frozen') state = 'up';
    },
    limitFiles(bytes) {
      if (child.pid && state !== 'down') limitFiles(child.pid, bytes);
    },
    listenFor(words) {
      const listening = (awaited = { words, heard: false });
      return () => listening.heard;
    },
    lastWords: () => lastWords,
    stop() {
      stopped = true;
      clearTimeout(restart);
      return kill();
    },
  };
}
