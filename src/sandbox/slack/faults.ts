import type { Sockets } from './sockets.ts';
import type { Call, Workspace } from './workspace.ts';

interface CallFilter {
  /** How many calls it catches. Defaults to 1; `Infinity` lasts until `clear()`. */
  times?: number;
  /** Catches only the calls whose arguments pass. */
  when?: (args: Record<string, unknown>) => boolean;
}

interface FailOptions extends CallFilter {
  /** The `Retry-After` of a 429, in seconds. Defaults to 1. */
  retryAfter?: number;
  /** Does what was asked, and only then fails. */
  afterActing?: boolean;
}

interface Hold {
  /** Resolves once the call has arrived. */
  reached: Promise<Call>;
  release(): void;
}

/** A `method` is a Web API name such as `chat.postMessage`, or `response_url`, or `*` for any. */
export interface SlackFaults {
  /** Answers with one of Slack's error codes, or with an HTTP status such as 429 or 503. */
  fail(method: string, answer: string | number, options?: FailOptions): void;
  /** Does what was asked, then cuts the connection without answering. */
  loseReply(method: string, options?: CallFilter): void;
  /** Keeps the next call waiting, before it acts or, with `afterActing`, before its answer. */
  hold(method: string, options?: Pick<FailOptions, 'when' | 'afterActing'>): Hold;
  /** Drops the sockets, and answers every call with 503 or a cut connection. Returns the function that ends it. */
  outage(how?: 503 | 'reset'): () => void;
  /** Cuts every socket without warning. */
  dropSockets(): void;
  /** Sends a `disconnect` message on every socket. */
  refreshSockets(reason?: 'refresh_requested' | 'warning' | 'link_disabled'): void;
  /** Refuses new sockets while the Web API works, as a firewall may. Lasts until `clear()`. */
  blockSockets(): void;
  /** Uploads succeed, but their files appear only when the returned function is called. */
  holdShares(): () => void;
  /** The next uploads succeed, but their files never appear. Defaults to one. */
  dropShares(times?: number): void;
  revokeToken(token?: 'bot' | 'app'): void;
  removeScope(scope: string): void;
  /** Loses the next events for good. Defaults to all of them, until `clear()`. */
  dropEvents(times?: number): void;
  /** Delivers the next events twice, the second time as a retry. Defaults to all of them, until `clear()`. */
  repeatEvents(times?: number): void;
  /** Ends every fault, releases held calls and restores tokens and scopes. */
  clear(): void;
}

export interface Rule extends FailOptions {
  method: string;
  times: number;
  answer?: string | number;
  cut?: boolean;
  wait?: (call: Call) => Promise<void>;
}

export interface FaultState {
  rules: Rule[];
  outage: 503 | 'reset' | undefined;
  revoked: Set<'bot' | 'app'>;
  eventsToDrop: number;
  eventsToRepeat: number;
}

export function noFaults(): FaultState {
  return { rules: [], outage: undefined, revoked: new Set(), eventsToDrop: 0, eventsToRepeat: 0 };
}

export function takeRule({ rules, outage }: FaultState, { method, args }: Call): Rule | undefined {
  if (outage) return { method, times: 1, ...(outage === 'reset' ? { cut: true } : { answer: outage }) };
  const rule = rules.find(
    (one) => one.times > 0 && [method, '*'].includes(one.method) && (one.when?.(args) ?? true),
  );
  if (rule) rule.times -= 1;
  return rule;
}

export function createFaults(
  state: FaultState,
  { scopes, shares }: Workspace,
  sockets: Sockets,
  methods: string[],
): SlackFaults {
  const undo: (() => void)[] = [];

  /** Warns of an unknown method, since the test would pass without ever meeting the fault. */
  function add({ times = 1, ...rule }: Omit<Rule, 'times'> & CallFilter): void {
    if (rule.method !== '*' && !methods.includes(rule.method))
      process.emitWarning(
        `This fault cannot happen. "${rule.method}" is not one of: *, ${methods.join(', ')}.`,
      );
    state.rules.push({ ...rule, times });
  }

  return {
    fail: (method, answer, options) => add({ ...options, method, answer }),
    loseReply: (method, options) => add({ ...options, method, cut: true, afterActing: true }),
    hold(method, options) {
      let release = (): void => {};
      const released = new Promise<void>((resolve) => (release = resolve));
      let arrive = (_call: Call): void => {};
      const reached = new Promise<Call>((resolve) => (arrive = resolve));
      const wait = (call: Call): Promise<void> => {
        arrive(call);
        return released;
      };
      add({ ...options, method, times: 1, wait });
      undo.push(release);
      return { reached, release };
    },
    outage(how = 503) {
      state.outage = how;
      sockets.drop();
      return () => void (state.outage = undefined);
    },
    dropSockets: sockets.drop,
    refreshSockets: (reason = 'refresh_requested') => sockets.disconnect(reason),
    blockSockets() {
      sockets.blocked = true;
      undo.push(() => (sockets.blocked = false));
    },
    holdShares() {
      shares.held ??= [];
      function release(): void {
        const { held = [] } = shares;
        shares.held = undefined;
        for (const share of held) share();
      }
      undo.push(release);
      return release;
    },
    dropShares(times = 1) {
      shares.toDrop = times;
      undo.push(() => (shares.toDrop = 0));
    },
    revokeToken(token = 'bot') {
      state.revoked.add(token);
      if (token === 'app') sockets.drop();
    },
    removeScope(scope) {
      if (scopes.delete(scope)) undo.push(() => scopes.add(scope));
    },
    dropEvents: (times = Infinity) => void (state.eventsToDrop = times),
    repeatEvents: (times = Infinity) => void (state.eventsToRepeat = times),
    clear() {
      Object.assign(state, noFaults());
      for (const step of undo.splice(0)) step();
    },
  };
}
