import { bodyHtml } from '../../dist/src/channels/email/body/html.js';
import { bodyText } from '../../dist/src/channels/email/body/text.js';
import { requestContent } from '../../dist/src/channels/email/request-mail.js';
import { cardOf } from '../../dist/src/channels/slack/card/card.js';
import { editForm } from '../../dist/src/channels/slack/forms/edit-form.js';
import { fitsEditForm } from '../../dist/src/channels/slack/forms/field-inputs.js';
import { differencesFrom } from '../../dist/src/gate/campaign/differences.js';
import { createGate, InvalidRequestError, type Desk, type ReviewView } from '../../dist/src/index.js';
import { layOutList } from '../../dist/src/present/campaign-table.js';
import { draftFields } from '../../dist/src/present/draft.js';
import { reviewAsText } from '../../dist/src/present/plain-text.js';
import { readAnswer } from '../../dist/src/present/read-answer.js';
import { editableFields } from '../../dist/src/present/review-form.js';
import { markup } from '../../dist/src/web/markup/markup.js';
import { readForm, type PostedForm } from '../../dist/src/web/review/form.js';
import { htmlPreview } from '../../dist/src/web/review/html-preview.js';
import { reviewPage } from '../../dist/src/web/review/page.js';
import { COSTLY, PLAIN, type Shape } from '../../test/support/costly-content.ts';
import { median, sized, storeArgument } from '../measure.ts';

/** The shape that costs most, and how many times the CPU time of plain content that is. */
export interface Costliest {
  shape: string;
  ratio: number;
}

export interface ContentFigures {
  size: number;
  review: Costliest;
  firstDraft: Costliest;
  /** Its `shape` names the surface too. */
  surface: Costliest;
}

/** Milliseconds of CPU time by surface, and under `FIRST_DRAFT` the part of them that came before the revision. */
type Costs = Record<string, number>;

const FIRST_DRAFT = 'first draft';
/** A campaign compares drafts of up to 60,000 characters. */
const SIZES = [20_000, 55_000, 250_000].slice(0, sized(3, 1));
const person = { id: 'ana', name: 'Ana', channel: 'silent' };
let desk: Desk;
let onPresented: (view: ReviewView) => void;
let seed = 0;

const gate = createGate({
  dataDir: storeArgument(),
  internalDomains: ['acme.example'],
  channels: [
    {
      name: 'silent',
      masksCredentials: true,
      accepts: () => true,
      connect: (given) => void (desk = given),
      present: async (view) => onPresented(view),
    },
  ],
});

const drawPage = (view: ReviewView, form?: PostedForm): Buffer =>
  Buffer.from(markup`${reviewPage({ view, person, url: '/r/x', form }).main}`.html);

const DRAWINGS: Record<string, (view: ReviewView) => unknown> = {
  'Slack card': (view) => cardOf(view, 'version'),
  'Slack form': (view) => fitsEditForm(view) && editForm(view, person, '[]'),
  mail(view) {
    const { blocks } = requestContent(view, {
      link: 'https://gate.example',
      timeZone: 'UTC',
      attached: true,
    });
    return [bodyHtml(blocks), bodyText(blocks)];
  },
  page: (view) => [drawPage(view), draftFields(view).map(({ html }) => html && htmlPreview(html.source))],
  terminal: reviewAsText,
};

const sum = (costs: Costs): number =>
  Object.entries(costs).reduce((total, [name, cost]) => (name === FIRST_DRAFT ? total : total + cost), 0);

/** Adds a word to the first text, and approves. */
async function edit(view: ReviewView): Promise<void> {
  const field = editableFields(view).find(({ kind }) => kind === 'text');
  const fields = field ? { [field.id]: `Well ${field.value}` } : {};
  const values = { fields, comments: [], objections: {}, waiveReason: '', reason: '', decision: 'approve' };
  const first = readAnswer(view, person, { ...values, warned: undefined });
  const read =
    'warning' in first ? readAnswer(view, person, { ...values, warned: first.warning.key }) : first;
  if ('submission' in read)
    await desk.submit(view, { ...read.submission, id: 'form', person, seen: view.seen });
}

/** A draft and its rewritten revision, each opened and drawn everywhere. The revision is then edited. */
async function costsOf(shape: Shape, size: number): Promise<Costs> {
  const costs: Costs = {};
  async function spend<T>(surface: string, act: () => T | Promise<T>): Promise<T> {
    const start = process.cpuUsage();
    try {
      return await act();
    } finally {
      const { user, system } = process.cpuUsage(start);
      costs[surface] = (costs[surface] ?? 0) + (user + system) / 1000;
    }
  }
  // Each surface reads the review anew, as a request does.
  const on = (surface: string, ref: ReviewView, act: (view: ReviewView) => unknown): Promise<unknown> =>
    spend(surface, async () => act((await desk.view(ref))!));

  const rounds: ReviewView[] = [];
  for (const { content, options } of [shape(size, ++seed), shape(size, ++seed)]) {
    const view = await spend('opening', async () => {
      const presented = new Promise<ReviewView>((resolve) => (onPresented = resolve));
      await gate.open(content as object, 'all', 'somewhere', { ...options, revises: rounds[0]?.id });
      return presented;
    }).catch((error: unknown) => {
      if (!(error instanceof InvalidRequestError)) throw error;
    });
    if (!view) return costs;
    rounds.push(view);
    for (const [surface, draw] of Object.entries(DRAWINGS)) await on(surface, view, draw);
    costs[FIRST_DRAFT] ??= sum(costs);
  }
  const [first, revision] = rounds as [ReviewView, ReviewView];
  const drafts = ['a', 'b', 'c', 'd'].map((id) => ({ ...first, id }));
  await on('campaign comparison', revision, (view) => [
    differencesFrom({ drafts, fixes: [] })(view),
    layOutList([...drafts, { ...view, comparedWith: undefined }]),
  ]);
  await on('page after Edit', revision, (view) => drawPage(view, readForm(new URLSearchParams('step=edit'))));
  await on('edit', revision, edit);
  return costs;
}

async function medianCosts(shape: Shape, size: number, count: number): Promise<Costs> {
  const runs: Costs[] = [];
  while (runs.length < count) runs.push(await costsOf(shape, size));
  return Object.fromEntries(
    Object.keys(runs[0]!).map((surface) => [surface, median(runs.map((run) => run[surface] ?? 0))]),
  );
}

for (const shape of [PLAIN, ...Object.values(COSTLY)]) await costsOf(shape, SIZES[0]!);
const figures: ContentFigures[] = [];
for (const size of SIZES) {
  const plain = await medianCosts(PLAIN, size, 5);
  const all: [string, Costs][] = [];
  for (const [name, shape] of Object.entries(COSTLY))
    all.push([name, await medianCosts(shape, size, sized(3, 1))]);

  const by = (cost: (costs: Costs) => number, where = ''): Costliest[] =>
    all.map(([shape, costs]) => ({ shape: shape + where, ratio: cost(costs) / cost(plain) }));
  const most = (found: Costliest[]): Costliest => found.toSorted((a, b) => b.ratio - a.ratio)[0]!;
  const surfaces = Object.keys(plain).filter((name) => name !== FIRST_DRAFT);
  figures.push({
    size,
    review: most(by(sum)),
    firstDraft: most(by((costs) => costs[FIRST_DRAFT] ?? sum(costs))),
    surface: most(surfaces.flatMap((name) => by((costs) => costs[name] ?? 0, `; ${name}`))),
  });
}
console.log(JSON.stringify(figures));
process.exit(0);
