import { messageOf } from '../../gate/errors.ts';
import type { Check } from '../../gate/store.ts';
import { checkSocket } from './check-socket.ts';
import { BAD_TOKEN, codeOf, faultOf } from './faults.ts';
import { BOT_SCOPES, OPTIONAL_SCOPES } from './manifest.ts';
import type { Workspace } from './workspace.ts';

/** Advice for an app token that can never open a socket. `undefined` for a transient error. */
export function appTokenAdvice(error: unknown): string | undefined {
  if (!BAD_TOKEN.test(codeOf(error) ?? '') && codeOf(error) !== 'missing_scope') return undefined;
  return `Slack refused SLACK_APP_TOKEN (${codeOf(error)}). Under Basic Information, make an app-level token with the connections:write scope.`;
}

async function probe(name: string, place: string, look: () => Promise<Omit<Check, 'name'>>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, status: 'fail', detail: messageOf(faultOf(error, place)) };
  }
}

/** The bot's name and workspace, or the error from asking Slack. */
export async function describeIdentity({ people }: Workspace): Promise<string> {
  return people.self().then(
    ({ team, name }) => `Signed in to ${team} as @${name}.`,
    (error: unknown) => messageOf(faultOf(error, 'Slack')),
  );
}

/** It posts nothing. */
export async function checkSlack(workspace: Workspace, defaults: string[]): Promise<Check[]> {
  let granted: string[] | undefined;
  const token = await probe('Slack token', 'Slack', async () => {
    const { user, team, response_metadata: metadata } = await workspace.web.auth.test();
    granted = metadata?.scopes;
    return { status: 'ok', detail: `Signed in to ${team} as @${user}.` };
  });
  if (token.status === 'fail') return [token];

  const places = [...new Set(defaults)].map((address) =>
    probe(`Slack ${address}`, address, () => checkConversation(workspace, address)),
  );
  const hearing = probe('Slack events', 'Slack', () => checkEvents(workspace));
  return [token, checkScopes(granted), ...(await Promise.all([hearing, ...places]))];
}

function checkScopes(granted: string[] | undefined): Check {
  const name = 'Slack scopes';
  if (!granted) return { name, status: 'warn', detail: 'Slack did not say which scopes the token has.' };
  const missing = Object.entries({ ...BOT_SCOPES, ...OPTIONAL_SCOPES }).filter(
    ([scope]) => !granted.includes(scope),
  );
  if (missing.length === 0)
    return { name, status: 'ok', detail: 'The token has every scope of the manifest.' };
  const list = missing.map(([scope, purpose]) => `${scope} (${purpose})`).join(', ');
  const status = missing.some(([scope]) => scope in BOT_SCOPES) ? 'fail' : 'warn';
  return { name, status, detail: `Add ${list} under OAuth & Permissions, and reinstall the app.` };
}

async function checkEvents(workspace: Workspace): Promise<Omit<Check, 'name'>> {
  const { appToken } = workspace.settings;
  if (!appToken)
    return { status: 'ok', detail: 'Signed HTTP. Only a click in Slack can prove the signing secret.' };
  try {
    return await checkSocket(workspace, appToken);
  } catch (error) {
    const detail = appTokenAdvice(error);
    if (detail) return { status: 'fail', detail };
    throw error;
  }
}

async function checkConversation(
  { web, findConversation }: Workspace,
  address: string,
): Promise<Omit<Check, 'name'>> {
  const id = await findConversation(address);
  if (id.startsWith('D')) return { status: 'ok', detail: 'The bot can send a direct message.' };
  const { channel } = await web.conversations.info({ channel: id });
  if (channel?.is_archived) return { status: 'fail', detail: 'It is archived. Choose another channel.' };
  if (!channel?.is_member)
    return { status: 'fail', detail: `The bot is not a member: invite the bot to ${address}.` };
  return channel.is_ext_shared
    ? {
        status: 'warn',
        detail: 'The bot is a member, but people from another organisation can read the drafts there.',
      }
    : { status: 'ok', detail: 'The bot is a member.' };
}
