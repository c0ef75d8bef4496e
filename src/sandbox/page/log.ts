import { el, type Child } from '../markup.ts';
import { formatDate } from '../slack/text/date.ts';
import { emptyState } from './conversation.ts';
import type { Visit } from './visit.ts';

const SHOWN = 100;

export function renderLog({ workspace: { calls, violations }, timeZone }: Visit): Child {
  const rows = [...calls.entries()]
    .slice(-SHOWN)
    .map(([index, { method, args, at, error }]) =>
      el(
        'details.call',
        { id: `call-${index}` },
        el(
          'summary',
          el('span.note', formatDate(at / 1000, '{time_secs}', timeZone)),
          el('b', method),
          error && el('span.error', error),
        ),
        el('div.prose.preformatted', JSON.stringify(args, undefined, 2)),
      ),
    );
  const warnings = violations
    .slice(-SHOWN)
    .map(({ kind, detail }) => el('p.violation', el('b', kind), ` ${detail}`));
  return el(
    'div.feed.padded',
    { id: 'log', tabindex: 0 },
    calls.length === 0 &&
      emptyState('No calls yet', 'Each Web API call is listed here, with what Slack would object to.'),
    el('div', { id: 'violations' }, warnings.reverse()),
    rows.reverse(),
  );
}
