import { setMaxListeners } from 'node:events';
import type { WebClient } from '@slack/web-api';
import type { Desk } from '../../gate/channel.ts';
import type { Log } from '../../gate/log.ts';
import { createFindConversation, type FindConversation } from './conversations.ts';
import { createPace, type Pace } from './pace.ts';
import { createPeople, type People } from './people.ts';
import { proxyDispatcher, type ProxySettings } from './proxy.ts';
import { createWebClient, type Route } from './web-client.ts';

export interface SlackSettings {
  botToken: string;
  appToken: string | undefined;
  signingSecret: string | undefined;
  apiUrl: string;
  proxy: ProxySettings | undefined;
  postsPerSecond: number;
}

/** What every piece of the Slack channel and bot works with. */
export interface Workspace {
  settings: SlackSettings;
  route: Route;
  web: WebClient;
  desk: Desk;
  log: Log;
  people: People;
  findConversation: FindConversation;
  pace: Pace;
  /** Ends every request and wait when the gate closes. */
  stopped: AbortSignal;
}

export function openWorkspace(
  settings: SlackSettings,
  desk: Desk,
  log: Log,
  stopped: AbortSignal,
): Workspace {
  setMaxListeners(0, stopped);
  const route = {
    apiUrl: settings.apiUrl,
    dispatcher: settings.proxy && proxyDispatcher(settings.proxy, stopped),
  };
  const web = createWebClient(settings.botToken, route, stopped);
  return {
    settings,
    route,
    web,
    desk,
    log,
    people: createPeople(web, settings.postsPerSecond),
    findConversation: createFindConversation(web),
    pace: createPace(settings.postsPerSecond, stopped),
    stopped,
  };
}

/** State that is made at its first use, and lasts as long as the gate. */
export function perWorkspace<T>(make: (workspace: Workspace) => T): (workspace: Workspace) => T {
  const made = new WeakMap<Workspace, T>();
  return (workspace) => {
    if (!made.has(workspace)) made.set(workspace, make(workspace));
    return made.get(workspace) as T;
  };
}
