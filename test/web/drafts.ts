/** A tool call with a list inside a list, and its schema. */
export const REFUND = {
  tool: 'issue_refund',
  arguments: {
    order: '1042',
    reason: 'damaged',
    notify: true,
    pay_on: '2027-01-15',
    items: [
      { sku: 'MUG-01', quantity: 2, amount: 12.5, serials: [9001, 9002] },
      { sku: 'TEE-M', quantity: 1, amount: 24, serials: [9003] },
      { sku: 'CAP-02', quantity: 1, amount: 18, serials: [9004] },
    ],
    note: 'Two mugs arrived **broken**.\r\n\r\n- See [the photos](https://files.example.com/1042)\r\n- Do not ask for a return\r\n',
  },
};

export const REFUND_SCHEMA = {
  type: 'object',
  required: ['tool', 'arguments'],
  properties: {
    tool: { type: 'string' },
    arguments: {
      type: 'object',
      required: ['order', 'reason', 'notify', 'pay_on', 'items', 'note'],
      properties: {
        order: { type: 'string' },
        reason: { enum: ['damaged', 'late', 'goodwill'], description: 'Finance reports on this.' },
        notify: { type: 'boolean' },
        pay_on: { type: 'string', format: 'date', title: 'Pay on' },
        receipt_to: { type: 'string', format: 'email' },
        items: {
          type: 'array',
          minItems: 1,
          items: {
            type: 'object',
            required: ['sku', 'quantity', 'amount', 'serials'],
            properties: {
              sku: { type: 'string' },
              quantity: { type: 'integer', minimum: 1 },
              amount: { type: 'number', maximum: 500 },
              serials: { type: 'array', items: { type: 'integer' } },
            },
          },
        },
        note: { type: 'string', format: 'markdown' },
      },
    },
  },
};

const button = (label: string, target: string) =>
  `<td bgcolor="#2450c7" style="border-radius:6px;padding:12px 20px"><a href="${target}" style="color:#fff;text-decoration:none">${label}</a></td>`;

/** A marketing mail with a preheader, two buttons and a footer. */
export const NEWSLETTER = {
  from: 'Acme <news@acme.example>',
  to: 'sam@example.com',
  subject: 'Spring sale: every plan is cheaper',
  html: [
    '<div style="display:none;max-height:0;overflow:hidden">Ends on Friday.</div>',
    '<table width="560" align="center"><tr><td style="font-family:Arial,sans-serif">',
    '<h1 style="color:#17663a">Spring is here</h1>',
    '<p>Hi Sam,&nbsp;take <b>40% off</b> any plan.</p>',
    `<table cellspacing="8"><tr>${button('Shop now', 'https://acme.example/shop?utm=a&amp;b=1')}${button('Book a demo', 'https://acme.example/demo')}</tr></table>`,
    '<p style="font-size:12px"><a href="https://acme.example/stop">Unsubscribe</a> | <a href="https://acme.example/prefs">Preferences</a></p>',
    '</td></tr></table>',
  ].join('\r\n'),
};

export const SUBJECTS = [NEWSLETTER.subject, 'Your spring discount ends on Friday'];
export const NEWSLETTER_SCHEMA = {
  type: 'object',
  required: ['from', 'to', 'subject', 'html'],
  properties: { subject: { enum: SUBJECTS }, cc: { type: 'string', format: 'email' } },
};
