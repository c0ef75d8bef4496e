import type { Changes } from '../changes.ts';
import type { Block, Choice, ViewDefinition } from './block-kit.ts';
import { defaultDirectory } from './default-directory.ts';
import type { Channel, Directory, User } from './directory.ts';
import {
  grantedScopes,
  LIKELY_QUIRKS,
  SLACK_TIMING,
  withOverrides,
  type Quirks,
  type SlackOptions,
  type Timing,
} from './settings.ts';

export interface RawReaction {
  name: string;
  users: string[];
  count: number;
}

/** A message as the Web API and events carry it. */
export interface RawMessage {
  type: 'message';
  ts: string;
  user: string;
  text: string;
  blocks?: Block[];
  thread_ts?: string;
  metadata?: { event_type: string; event_payload: Record<string, unknown> };
  edited?: { user: string; ts: string };
  reactions?: RawReaction[];
  [field: string]: unknown;
}

/** What has been typed or chosen, by `block_id` and `action_id`. */
export type Entries = Map<string, string | Choice[]>;

export interface Post {
  channel: Channel;
  raw: RawMessage;
  /** The one user who sees an ephemeral message. */
  onlyFor?: string | undefined;
  /** Whether top-level `text` is styled. */
  mrkdwn: boolean;
  /** Whether Slack would fetch its links to make previews. */
  unfurl: boolean;
  files: SharedFile[];
  deleted: boolean;
}

export interface SharedFile {
  id: string;
  name: string;
  title: string;
  content: Buffer;
}

export interface View {
  id: string;
  hash: string;
  user: User;
  definition: ViewDefinition;
  /** The open views of one modal, bottom first. Its views share this array. */
  stack: View[];
  entries: Entries;
  /** The inputs whose initial value came with an update and has not been touched. */
  untouchedUpdates: Set<string>;
  /** By `block_id`, from the last submission. */
  errors: Record<string, string>;
}

export interface Trigger {
  user: User;
  issuedAt: number;
  /** The modal that the click came from. */
  stack?: View[] | undefined;
  /** The view that used it up. */
  opened?: View;
}

export interface ResponseUrl {
  user: User;
  channel: Channel;
  post?: Post | undefined;
  issuedAt: number;
  uses: number;
}

/** One request to the Web API. A `response_url` is recorded under that name. */
export interface Call {
  method: string;
  args: Record<string, unknown>;
  at: number;
  /** Slack's error code, or `http_503` and the like. */
  error?: string;
}

/** Something that the app did which Slack refuses, or which a careful app would not do. */
export interface Violation {
  kind:
    | 'late-ack'
    | 'bad-response'
    | 'invalid-payload'
    | 'bad-trigger'
    | 'rate-limit'
    | 'broadcast'
    | 'unfurl';
  detail: string;
}

export interface Workspace {
  /** The server's own address, known once it listens. */
  origin: string;
  mode: 'socket' | 'http';
  requestUrl: string | undefined;
  grid: boolean;
  timing: Timing;
  quirks: Quirks;
  scopes: Set<string>;
  directory: Directory;
  posts: Post[];
  views: Map<string, View>;
  homes: Map<string, View>;
  triggers: Map<string, Trigger>;
  responseUrls: Map<string, ResponseUrl>;
  uploads: Map<string, { name: string; content?: Buffer }>;
  /** While `held` is a list, completed uploads wait there to be shared. The next `toDrop` never are. */
  shares: { held: (() => void)[] | undefined; toDrop: number };
  calls: Call[];
  violations: Violation[];
  changes: Changes;
  emit: (event: Record<string, unknown>, channel?: Channel) => void;
  /** A timestamp later than every one before it. */
  nextTs: () => string;
}

export function createWorkspace(options: SlackOptions, changes: Changes, emit: Workspace['emit']): Workspace {
  const { mode = 'socket' } = options;
  if (!['socket', 'http'].includes(mode)) throw new TypeError(`mode is "socket" or "http", not "${mode}".`);
  let lastMicros = 0;
  return {
    origin: '',
    mode,
    requestUrl: options.requestUrl,
    grid: options.grid ?? false,
    timing: withOverrides('timing', SLACK_TIMING, options.timing),
    quirks: withOverrides('quirks', LIKELY_QUIRKS, options.quirks),
    scopes: grantedScopes(options),
    directory: defaultDirectory(),
    posts: [],
    views: new Map(),
    homes: new Map(),
    triggers: new Map(),
    responseUrls: new Map(),
    uploads: new Map(),
    shares: { held: undefined, toDrop: 0 },
    calls: [],
    violations: [],
    changes,
    emit,
    nextTs() {
      lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
      return String(lastMicros).replace(/\d{6}$/, '.$&');
    },
  };
}

export function recordViolation(workspace: Workspace, kind: Violation['kind'], detail: string): void {
  workspace.violations.push({ kind, detail });
  workspace.changes.announce();
}

/** The first word of the scopes that cover a conversation, as in `groups:history`. */
export const SCOPE_FAMILY = { public: 'channels', private: 'groups', im: 'im', mpim: 'mpim' } as const;
