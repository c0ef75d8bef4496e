import type { Errand } from './outreach-agent.ts';

const letter = (name: string, ...paragraphs: string[]): string =>
  [`Hi ${name},`, ...paragraphs, 'Best,\nThe Acme team'].join('\n\n');

export const BACKUP_REVIEWER = 'ben@acme.example';

export const TOO_GENEROUS: Errand = {
  draft: {
    to: 'sam@northwind.example',
    subject: 'Pricing for Northwind',
    body: letter(
      'Sam',
      'Thanks for your time on Tuesday. For a team of your size we can offer 40% off the first year.',
      'Would Thursday suit for a short call?',
    ),
  },
  channel: '#outreach-review',
  options: { context: 'Sam asked for a quote on Tuesday. 60 seats.' },
};

export const UNFINISHED: Errand = {
  draft: {
    to: 'kim@contoso.example',
    subject: 'Double your revenue',
    body: letter(
      '{{first_name}}',
      'Every one of our customers doubles their revenue in a month. Guaranteed.',
    ),
  },
  channel: '#outreach-review',
  options: {},
};

/** The bot has not been invited to this channel. */
export const SLACK_UNREACHABLE: Errand = {
  draft: {
    to: 'lee@fabrikam.example',
    subject: 'Your renewal in March',
    body: letter(
      'Lee',
      'Your plan renews on 1 March at the same price. Is there anything that you would like to change first?',
    ),
  },
  channel: '#general',
  options: { fallback: BACKUP_REVIEWER },
};

export const URGENT: Errand = {
  draft: {
    to: 'max@tailspin.example',
    subject: 'Our webinar starts soon',
    body: letter('Max', 'Our webinar starts in a few minutes, and there is a seat left for you.'),
  },
  channel: '#outreach-review',
  options: { context: 'Leave this one alone to see it time out.', timeout: '2m' },
};
