import { expect, test } from 'vitest';
import type { ChannelPlugin, ReviewView, Submission } from '../../src/index.ts';
import { reviewAsText } from '../../src/present/index.ts';
import { channelContract, type ChannelDriver } from '../../src/testing/index.ts';

interface Flaws {
  draw?: (view: ReviewView) => string;
  submit?: (submission: Submission, current: ReviewView) => Submission;
  /** It knows a message only in the process that sent it. */
  forgets?: boolean;
}

/** A channel in memory that keeps the contract but for `flaws`. */
function driverWith({
  draw = reviewAsText,
  submit = (submission) => submission,
  forgets,
}: Flaws): ChannelDriver {
  const shown: string[] = [];
  let first: ReviewView;
  let answer: ChannelDriver['answer'];
  const channel: ChannelPlugin = ({ desk }) => {
    let sentHere = false;
    answer = async ({ text: content, ...rest }) => {
      const person = { id: 'ana', name: 'Ana', channel: 'memory' };
      const submission = { ...rest, content, id: 'answer', person, seen: first.seen };
      if (forgets && !sentHere) submission.verdict = 'reject';
      return desk.submit(first, submit(submission, (await desk.view(first))!));
    };
    return {
      name: 'memory',
      accepts: (address) => address === 'memory',
      async present(view) {
        [first, sentHere] = [view, true];
        shown.push(draw(view));
      },
      update: async (view) => void shown.push(draw(view)),
    };
  };
  return { channel, address: 'memory', read: () => shown.join('\n'), answer: (given) => answer(given) };
}

async function failuresOf(setUp: () => ChannelDriver) {
  const failures: string[] = [];
  for (const { name, run } of channelContract(setUp))
    await run().catch(({ message }) => failures.push(`${name}: ${message}`));
  return failures;
}

test.each<[string, Flaws, RegExp[]]>([
  ['has no flaw', {}, []],
  [
    'leaves out the context',
    { draw: (view) => reviewAsText({ ...view, context: undefined }) },
    [/not shown "The renewal/],
  ],
  [
    'leaves out the findings',
    { draw: (view) => reviewAsText({ ...view, findings: [] }) },
    [/not shown "Below the list/],
  ],
  ['cuts a long draft', { draw: (view) => reviewAsText(view).slice(0, 4000) }, [/not shown "Closing words/]],
  [
    'never says that it ended',
    { draw: (view) => (view.open ? reviewAsText(view) : '') },
    [/^says when a review has ended/],
  ],
  ['drops the reason', { submit: (given) => ({ ...given, reason: undefined }) }, [/^takes a rejection/]],
  ['drops an edit', { submit: (given) => ({ ...given, content: undefined }) }, [/^carries an edit/]],
  [
    'tidies the draft',
    {
      submit: (given, view) => ({
        ...given,
        content: given.content ?? (view.content as string).replace('  ', ' '),
      }),
    },
    [/^takes an approval/],
  ],
  [
    'answers the newest text',
    { submit: (given, { seen }) => ({ ...given, seen }) },
    [/^does not approve text/],
  ],
  ['keeps its messages in memory', { forgets: true }, [/^takes an answer after the gate has restarted/]],
])('a channel that %s fails just the checks for that', async (_flaw, flaws, expected) => {
  expect(await failuresOf(() => driverWith(flaws))).toEqual(
    expected.map((one) => expect.stringMatching(one)),
  );
});

test('an address that the channel does not accept fails every check, with the cause', async () => {
  const failures = await failuresOf(() => ({ ...driverWith({}), address: 'elsewhere' }));
  expect(failures).toEqual(
    channelContract(() => driverWith({})).map(() =>
      expect.stringContaining('not a channel that the gate knows'),
    ),
  );
});
