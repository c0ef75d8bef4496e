import { parseAddress } from '../address.ts';
import { sameJson, type Json } from '../content/json.ts';
import { missingPath } from '../content/pointer.ts';
import { InvalidRequestError } from '../errors.ts';
import type { Options } from '../request.ts';
import type { Request, ReviewState, Route, Stage } from '../review/state.ts';
import type { Caller } from './caller.ts';
import type { Core } from './core.ts';

export const DEFAULT_MAX_ROUNDS = 5;

const NO_CHANNEL = {
  slack: 'Slack is not set up. Set SLACK_BOT_TOKEN, and SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.',
  email: 'Email is not set up. Set SMTP_URL and MAIL_FROM.',
  inbox: 'The inbox is not available here.',
  other:
    'It is not a channel that the gate knows. Use #name, a Slack id or URL, one email address, or inbox.',
};

export interface Asked {
  content: Json;
  hash: string;
  level: 'external' | 'all';
  channel: string | undefined;
  options: Options;
}

function routeFor(core: Core, address: string): Route {
  const channel = core.channels.find((one) => one.accepts(address));
  return channel
    ? { address, channel: channel.name }
    : { address, fault: NO_CHANNEL[parseAddress(address).kind] };
}

/** A request in full: with the defaults, what a revision inherits, and a channel for every address. */
export function plan(
  core: Core,
  caller: Caller,
  asked: Asked,
  last: ReviewState | undefined,
): Omit<Request, 'key'> {
  const { content, hash, level } = asked;
  const { channel = core.defaults.channel, options } = last ? inherit(asked, last, caller) : asked;
  const { approvers, quorum, fallback = core.defaults.fallback, escalate, locked } = options;

  const missing = missingPath(content, locked);
  if (missing !== undefined)
    throw new InvalidRequestError(`options.locked names ${missing}, which the content does not have.`);

  const first =
    channel === undefined ? [] : [{ channel, approvers, quorum, fallback }, ...(options.stages ?? [])];
  const stages = first.map((stage): Stage => ({
    routes: [...new Set([stage.channel, ...(stage.fallback ?? [])])].map((address) =>
      routeFor(core, address),
    ),
    approvers: stage.approvers,
    quorum: stage.quorum ?? 1,
  }));
  for (const stage of stages) checkQuorum(stage, options.requestedBy);

  const mailed = stages
    .flatMap((stage) => stage.approvers ?? [])
    .filter((name) => parseAddress(name).kind === 'email');
  const routes = stages.flatMap((stage) => stage.routes.map(({ address }) => address));
  for (const address of [...routes, ...mailed, ...(escalate ? [escalate.to] : [])])
    caller.checkAddress?.(address);

  return {
    content,
    hash,
    level,
    stages,
    maxRounds: options.maxRounds ?? DEFAULT_MAX_ROUNDS,
    owner: caller.owner,
    title: options.title,
    context: options.context,
    requestedBy: options.requestedBy,
    campaign: options.campaign,
    locked,
    recipients: options.recipients,
    findings: options.findings,
    remindAfter: options.remindAfter,
    escalate: escalate && { after: escalate.after, to: routeFor(core, escalate.to) },
  };
}

/** Refuses what can be seen to be impossible without asking any channel. */
function checkQuorum({ routes, approvers, quorum }: Stage, requestedBy: string | undefined): void {
  const requester = requestedBy && parseAddress(requestedBy).address.toLowerCase();
  const isSlack = (name: string, pattern: RegExp): boolean =>
    parseAddress(name).kind === 'slack' && pattern.test(name);
  if (approvers) {
    const others = approvers.filter((name) => name.toLowerCase() !== requester);
    if (others.length >= quorum || others.some((name) => isSlack(name, /^[S@]/))) return;
    const note = others.length < approvers.length ? ' The requester cannot approve.' : '';
    throw new InvalidRequestError(
      `A quorum of ${quorum} cannot be met: approvers names ${others.length} who can approve.${note}`,
    );
  }
  const personal = routes.every(
    ({ address }) => parseAddress(address).kind === 'email' || isSlack(address, /^[UW]/),
  );
  if (personal && quorum > 1) {
    throw new InvalidRequestError(
      `A quorum of ${quorum} cannot be met by ${routes[0]?.address} alone. Name the people in approvers.`,
    );
  }
}

/** A revision goes before the same people under the same rules, so that an agent cannot shop for an easier review. */
function inherit(
  { level, channel, options, hash }: Asked,
  { request, id }: ReviewState,
  caller: Caller,
): Pick<Asked, 'channel' | 'options'> {
  const [first, ...stages] = request.stages.map(({ routes, approvers, quorum }) => ({
    channel: routes[0]?.address ?? '',
    approvers,
    quorum,
    fallback: routes.slice(1).map(({ address }) => address),
  }));
  const maxRounds = (caller.maySetCap ? options.maxRounds : undefined) ?? request.maxRounds;
  const rules = (stage: NonNullable<Options['stages']>[number]): unknown => [
    stage.channel,
    stage.approvers?.toSorted() ?? null,
    stage.quorum ?? 1,
  ];
  const fixed: [name: string, given: unknown, inherited: unknown][] = [
    ['gateLevel', level, request.level],
    ['reviewChannel', channel, first?.channel],
    ['options.approvers', options.approvers?.toSorted(), first?.approvers?.toSorted()],
    ['options.quorum', options.quorum, first?.quorum],
    ['options.stages', options.stages?.map(rules), stages.map(rules)],
    ['options.locked', options.locked?.toSorted(), request.locked?.toSorted() ?? []],
    ['options.requestedBy', options.requestedBy, request.requestedBy ?? options.requestedBy],
    ['options.maxRounds', options.maxRounds, maxRounds],
  ];
  const changed = fixed.find(([, given, inherited]) => given !== undefined && !sameJson(given, inherited));
  if (changed)
    throw new InvalidRequestError(
      `${changed[0]} differs from review ${id}. A revision inherits it: leave it out or repeat it.`,
    );

  return {
    channel: first?.channel,
    options: {
      ...options,
      approvers: first?.approvers,
      quorum: first?.quorum,
      stages,
      locked: request.locked,
      maxRounds,
      fallback: options.fallback ?? first?.fallback,
      findings: options.findings ?? (hash === request.hash ? request.findings : undefined),
      title: options.title ?? request.title,
      context: options.context ?? request.context,
      requestedBy: options.requestedBy ?? request.requestedBy,
      campaign: options.campaign ?? request.campaign,
      recipients: options.recipients ?? request.recipients,
      remindAfter: options.remindAfter ?? request.remindAfter,
      escalate:
        options.escalate ??
        (request.escalate && { after: request.escalate.after, to: request.escalate.to.address }),
    },
  };
}
