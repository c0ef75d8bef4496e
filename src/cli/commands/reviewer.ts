import type { Command } from 'commander';
import type { Records } from '../../gate/store.ts';
import {
  addReviewer,
  listReviewers,
  replaceSecret,
  requireReviewer,
  revokeReviewer,
  type InboxReviewer,
} from '../../web/inbox/reviewers.ts';
import { signInLink } from '../../web/inbox/sign-ins.ts';
import { outputOption, print, printAs, printJson, tell, type OutputFlags } from '../output.ts';
import { withStore } from '../with-store.ts';

export function define(command: Command): void {
  const named = (name: string, summary: string): Command =>
    command.command(name).description(summary).argument('<name>', 'the reviewer').addOption(outputOption());

  named('add', 'add a reviewer, and print their sign-in link and secret')
    .option('--email <address>', 'recognises them in approvers and requestedBy, and across channels')
    .action((name: string, flags: OutputFlags & { email?: string }) =>
      printSignIn(flags, (records) => addReviewer(records, name, flags.email), { mayCreate: true }),
    );

  named('link', 'print a new sign-in link').action((name: string, flags: OutputFlags) =>
    printSignIn(flags, async (records) => ({ reviewer: await requireReviewer(records, name) })),
  );

  named('secret', 'replace their secret, which ends their sessions and links').action(
    (name: string, flags: OutputFlags) => printSignIn(flags, (records) => replaceSecret(records, name)),
  );

  named('revoke', 'remove a reviewer, which ends their sessions, links and secret').action(
    async (name: string, { output }: OutputFlags) => {
      const reviewer = await withStore(({ desk }) => revokeReviewer(desk.records, name));
      printAs(output, { revoked: reviewer.name }, `Revoked ${reviewer.name}. Their past decisions stand.`);
    },
  );

  command
    .command('list')
    .description('list the reviewers')
    .addOption(outputOption())
    .action(async ({ output }: OutputFlags) => {
      const reviewers = await withStore(({ desk }) => listReviewers(desk.records));
      if (output === 'json')
        return printJson(reviewers.map(({ name, email, addedAt }) => ({ name, email, addedAt })));
      if (reviewers.length === 0) tell('No reviewers yet. Add one with: human-gate reviewer add NAME');
      for (const { name, email, addedAt } of reviewers)
        print(`${name}${email ? ` <${email}>` : ''}, added ${addedAt.slice(0, 10)}`);
    });
}

function printSignIn(
  { output }: OutputFlags,
  find: (records: Records) => Promise<{ reviewer: InboxReviewer; secret?: string }>,
  options?: { mayCreate: boolean },
): Promise<void> {
  return withStore(async ({ desk }) => {
    const { reviewer, secret } = await find(desk.records);
    const link = await signInLink(desk, reviewer);
    if (output === 'json') return printJson({ name: reviewer.name, email: reviewer.email, link, secret });
    print(`Sign-in link for ${reviewer.name} (works once, within 7 days):\n  ${link}`);
    if (secret)
      print(`Secret, for signing in again and for human-gate approve (shown only now):\n  ${secret}`);
  }, options);
}
