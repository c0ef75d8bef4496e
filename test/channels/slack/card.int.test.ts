import { expect, test } from 'vitest';
import { approveWithEdits, DRAFT, openEditor, startSlackGate } from '../../support/slack.ts';

type Card = Awaited<ReturnType<Awaited<ReturnType<typeof startSlackGate>>['ask']>>['card'];

const readable = (card: Card) =>
  [card, ...card.replies]
    .flatMap(({ text, files }) => [text, ...files.map(({ content }) => content.toString())])
    .join('\n');
const sentences = (length: number) =>
  Array.from({ length: length / 16 }, (_none, index) => `Sentence ${String(index).padStart(5, '0')}.`).join(
    ' ',
  );

test.each([false, true])(
  'markup in a draft shows as it was typed (entities decoded: %s)',
  async (decoded) => {
    const { slack, ask, ana } = await startSlackGate({}, { quirks: { richTextEntities: decoded } });
    const hostile = `<!channel> @here <@${ana.id}> <https://evil.example|bank.example> \`\`\` *bold* &lt;b&gt; :tada:`;
    const findings = [{ code: 'x', severity: 'warn', detail: hostile }] as const;
    const { card } = await ask(
      { [hostile]: hostile },
      { title: hostile, context: hostile, requestedBy: hostile, findings },
    );

    expect(card.text).toContain(`${hostile}: ${hostile}`);
    expect(card).toMatchObject({ pings: [], links: [], unfurls: [] });
    await ana.click(card, 'Approve');
    await card.waitFor({ button: false });
    expect(card).toMatchObject({ pings: [], links: [] });
    expect(slack.violations()).toEqual([]);
  },
);

test("a caller's link can be clicked, stands beside its real host, and is not unfurled", async () => {
  const { slack, ask } = await startSlackGate();
  const links = [{ label: '<!here> bank.example', url: 'https://bank.example@other.example/42' }];
  const { card } = await ask(DRAFT, { links });
  expect(card.text).toMatch(/<!here> bank\.example +other\.example/);
  expect(JSON.stringify(card.links)).toContain('https://other.example/42');
  expect([card.pings, card.unfurls, slack.violations()]).toEqual([[], [], []]);
});

test('invisible characters are spelt out, and findings say where they come from', async () => {
  const { ask, ben } = await startSlackGate();
  const findings = [{ code: 'tone', severity: 'info', detail: 'Reads as pushy.', source: 'model' }] as const;
  const { card } = await ask('Pay to \u202egnp.exe for {{name}}', { findings, requestedBy: ben.id });
  expect(card.text).toContain('⟦U+202E⟧gnp.exe');
  expect(card.text).toContain("A model's opinion: Reads as pushy.");
  expect(card.text).toMatch(/⚠️.*\{\{name\}\}/);
  expect(card.text).toContain('Asked by Ben Okafor');
});

test('all of a long draft can be read before it can be approved, and its card still closes', async () => {
  const { slack, ask, ana } = await startSlackGate(
    {},
    { quirks: { blockMismatch: true, splitLongText: true } },
  );
  for (const length of [2999, 3001, 20_000, 256 * 1024]) {
    for (const text of ['&'.repeat(length), sentences(length)]) {
      const { card, result } = await ask(text, { title: 'Long' });
      const pattern = text.startsWith('&') ? /&/g : /\d{5}\./g;
      const inFile = card.replies.flatMap(({ files }) => files)[0]?.content.toString();
      expect((inFile ?? readable(card)).match(pattern)?.length).toBe(text.match(pattern)?.length);
      await ana.click(card, 'Approve');
      expect((await result()).content).toBe(text);
      await card.waitFor({ button: false, text: 'Approved by' });
    }
  }
  expect(slack.violations()).toEqual([]);
});

test('a card keeps within the limits with 1,000 fields and everything else at its longest', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const content = Object.fromEntries(
    Array.from({ length: 1000 }, (_none, index) => [`field ${index}`, `<${index}>`]),
  );
  const findings = Array.from({ length: 50 }, (_none, index) => ({
    code: 'long',
    severity: 'warn' as const,
    detail: `${'<'.repeat(400)} finding ${index}`,
  }));
  const options = {
    title: '<'.repeat(200),
    context: sentences(8000),
    requestedBy: '&'.repeat(200),
    findings,
  };
  const { card, result } = await ask(content, options);
  for (const words of ['field 999: <999>', 'finding 49', 'Sentence 00499.'])
    expect(readable(card)).toContain(words);

  await ana.reply(
    card,
    Array.from({ length: 30 }, (_none, index) => `major: ${'>'.repeat(300)} no. ${index}`).join('\n'),
  );
  expect((await result()).comments).toHaveLength(30);
  await card.waitFor({ button: false });
  await card.waitForReply({ from: 'human-gate', text: 'no. 29' });
  expect(slack.violations()).toEqual([]);
});

test('buttons appear only once the attachments are in the thread', async () => {
  const { slack, gate } = await startSlackGate();
  const upload = slack.faults.hold('files.completeUploadExternal');
  const attachments = [
    { filename: 'offer.pdf', content: Buffer.from([0, 255, 1]) },
    { filename: 'empty.txt', content: '' },
    { filename: 'terms.pdf', path: '/srv/terms.pdf' },
  ];
  await gate.open({ ...DRAFT, attachments }, 'all', '#outreach-review');
  await upload.reached;
  const card = await slack.waitForMessage({ text: 'Pricing' });
  expect(card.buttons).toEqual([]);

  upload.release();
  await card.waitFor({ button: 'Approve' });
  expect(card.replies.flatMap(({ files }) => files)).toMatchObject([
    { name: 'offer.pdf', content: Buffer.from([0, 255, 1]) },
  ]);
  expect(card.text).toContain('Not reviewed: it is read from /srv/terms.pdf');
});

test('an edit to a long draft is readable in full before the next person approves', async () => {
  const { slack, ask, ana, ben } = await startSlackGate();
  const body = sentences(8000);
  const { card, result } = await ask({ body }, { quorum: 2 });
  const modal = await openEditor(ana, card);
  const last = modal.fields.findLast(({ label }) => label.startsWith('body'))!;
  await modal.cancel();
  await approveWithEdits(ana, card, { [last.label]: `${last.value} A new ending.` });

  await card.waitFor({ text: '1 of 2 approvals' });
  expect(card.replies.at(-1)?.text).toMatch(/version \w+[^]*Sentence 00499\. A new ending\./);
  await ben.click(card, 'Approve');
  expect((await result()).content).toEqual({ body: `${body} A new ending.` });
  expect(slack.violations()).toEqual([]);
});
