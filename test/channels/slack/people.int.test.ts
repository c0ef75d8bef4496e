import { expect, test } from 'vitest';
import { SILENT } from '../../../src/gate/log.ts';
import { openWorkspace } from '../../../src/channels/slack/workspace.ts';
import { DRAFT, skipTime, startSlack, startSlackGate } from '../../support/slack.ts';

type Slack = Awaited<ReturnType<typeof startSlack>>['slack'];

/** Slack's own limits. */
const timing = { rateLimitSpeed: 1 };

function addSalesTeam(slack: Slack, size: number) {
  const people = Array.from({ length: size }, (_, index) => slack.addPerson({ name: `seller${index}` }));
  slack.addGroup(
    'sales',
    people.map(({ id }) => id),
  );
  return people;
}

test("on Enterprise Grid a sibling workspace's member decides, and another organisation's does not", async () => {
  const { slack, ask } = await startSlackGate({}, { grid: true });
  const sam = slack.addPerson({ name: 'sam', kind: 'sibling' });
  const { card, result } = await ask();
  for (const name of ['olga', 'gus']) {
    await slack.person(name).click(card, 'Approve');
    await slack.person(name).waitForEphemeral({ text: 'only when named as approvers' });
  }
  await sam.click(card, 'Approve');
  expect((await result()).reviewers).toMatchObject([{ id: sam.id }]);
});

test.each(['a user group', 'a list'])(
  '%s of 200 approvers holds up neither its card nor a click',
  async (kind) => {
    const { slack, ask, ana } = await startSlackGate({ slackPostsPerSecond: 1 }, { timing });
    const sellers = addSalesTeam(slack, 200);
    const large = await ask(DRAFT, {
      approvers: kind === 'a list' ? sellers.map(({ id }) => id) : ['@sales'],
    });
    const other = await ask('Another draft');
    await ana.click(other.card, 'Approve');
    await sellers[199]!.click(large.card, 'Approve');
    expect(await Promise.all([other.result(), large.result()])).toMatchObject([
      { approved: true },
      { approved: true },
    ]);
    expect(slack.violations()).toEqual([]);
  },
);

test('where the member list is too long to read, a group is looked up over minutes, and clicks go on', async () => {
  const { slack, env, ana } = await startSlack({ timing, quirks: { maxPageSize: 1 } });
  addSalesTeam(slack, 70);
  const settings = { botToken: env.SLACK_BOT_TOKEN, apiUrl: env.SLACK_API_URL, postsPerSecond: 1 };
  const { people } = openWorkspace(settings as any, {} as any, SILENT, new AbortController().signal);

  await expect(people.lookUp('@sales')).rejects.toMatchObject({ retryAfter: expect.any(Number) });
  expect(await people.actor(ana.id)).toMatchObject({ standing: 'member' });
  skipTime(61_000);
  expect(await people.lookUp('@sales')).toHaveLength(70);

  // Old profiles stand in, so that leaving the group still takes effect at once.
  slack.timing.rateLimitSpeed = Infinity;
  skipTime(3_600_000);
  slack.group('sales').members.pop();
  expect(await people.lookUp('@sales')).toHaveLength(69);
  expect(slack.violations()).toEqual([]);
});
