import { DomUtils, parseDocument } from 'htmlparser2';
import { afterTyping, BODY } from './plan.ts';
import type { Read, Screen } from './world.ts';

const CHOICES = { approved: 'approve', rejected: 'reject', 'changes-requested': 'request-changes' };
const REFUSALS = [403, 409, 422];
const LIMIT = 15_000;

/** The parser leaves a text area's entities as they are, and its first line end, which a browser drops. */
function textIn(area: Parameters<typeof DomUtils.textContent>[0]): string {
  return DomUtils.textContent(parseDocument(DomUtils.textContent(area))).replace(/^\n/, '');
}

/** The fields of a page's form as a browser would post them, or nothing if the page takes no decision. */
export async function formAt(link: string): Promise<URLSearchParams | undefined> {
  const response = await fetch(link, { signal: AbortSignal.timeout(LIMIT) });
  const page = parseDocument(await response.text());
  if (!response.ok) throw new Error(`The review page answered ${response.status}.`);
  const decides = DomUtils.existsOne(
    ({ name, attribs }) => name === 'input' && attribs.value === CHOICES.approved,
    page,
  );
  return decides ? fieldsIn(page) : undefined;
}

/** With a space between elements, where a browser would show a break. */
function textOf(element: Parameters<typeof DomUtils.getOuterHTML>[0]): string {
  return DomUtils.textContent(parseDocument(DomUtils.getOuterHTML(element).replaceAll('<', ' <')));
}

function fieldsIn(page: ReturnType<typeof parseDocument>): URLSearchParams {
  const controls = DomUtils.findAll(({ name }) => name === 'input' || name === 'textarea', page);
  return new URLSearchParams(
    controls
      .filter(({ attribs }) => attribs.name && attribs.type !== 'radio' && attribs.type !== 'checkbox')
      .map((control) => [control.attribs.name!, control.attribs.value ?? textIn(control)]),
  );
}

export const readPage: Read = async ({ arrivals }, { id }, move) => {
  const link = arrivals.links(id, move.person).at(-1);
  if (!link) return undefined;
  const form = await formAt(link);
  const [field, saw] = [...(form ?? [])].find(([, value]) => BODY.test(value)) ?? [];
  if (!form || !field || !saw) return undefined;

  const meant = afterTyping(saw, move);
  const reason = move.verdict === 'approved' ? '' : 'Not now';

  function screenOf(fields: URLSearchParams): Screen {
    const typed = {
      ...Object.fromEntries(fields),
      [field!]: meant,
      choice: CHOICES[move.verdict],
      reason,
      step: 'send',
    };
    const body = new URLSearchParams(
      Object.entries(typed).map(([name, value]) => [name, value.replace(/\r?\n/g, '\r\n')]),
    );
    let next: Screen | undefined;
    return {
      personId: move.person,
      saw: saw!,
      meant,
      async send() {
        const signal = AbortSignal.timeout(LIMIT);
        const response = await fetch(link!, { method: 'POST', body, redirect: 'manual', signal });
        const page = parseDocument(await response.text());
        const question = DomUtils.getElementById('confirm', page);
        if (question) next = { ...screenOf(fieldsIn(page)), question: textOf(question) };
        if (response.status === 303) return { answer: 'acknowledged' };
        return { answer: question || REFUSALS.includes(response.status) ? 'refused' : 'unknown' };
      },
      followUp: () => next,
    };
  }
  return screenOf(form);
};
