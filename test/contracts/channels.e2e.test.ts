import { describe, expect, test } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { createReceiver } from '../../src/bot/email/check.ts';
import { receive } from '../../src/bot/email/receive.ts';
import { readMailSettings } from '../../src/bot/email/settings.ts';
import { channelContract } from '../../src/testing/index.ts';
import { CHAT_PLUGIN, startChat } from '../support/chat.ts';
import { startGate } from '../support/gate.ts';
import { addReviewer, answerLink, signIn } from '../support/inbox.ts';
import { approveWithEdits, reject, startSlack } from '../support/slack.ts';

const editOf = (text: string) => ({ choice: 'approve', edits: { Text: text } }) as const;

const DRIVERS: Record<string, Parameters<typeof channelContract>[0]> = {
  async Slack(gate) {
    const { slack, env, ana } = await startSlack();
    const card = () => slack.messages({ from: 'human-gate' })[0]!;
    return {
      env,
      address: '#outreach-review',
      read: () =>
        slack
          .messages({ from: 'human-gate' })
          .map(({ text }) => text)
          .join('\n'),
      async answer({ verdict, reason = '', text }) {
        await slack.waitForSockets(1);
        if (text) return approveWithEdits(ana, card(), { Text: text });
        if (verdict === 'reject') return reject(ana, card(), reason);
        await ana.click(card(), 'Approve');
        // Slack acknowledges a click before it is handled.
        const watcher = startGate(gate);
        const decided = async () => (await watcher.list({ status: 'pending' })).items.length === 0;
        await expect.poll(async () => ana.ephemerals().length > 0 || decided()).toBe(true);
        await watcher.close();
      },
    };
  },

  async email(gate) {
    const { mail } = await startSlack();
    const env = {
      SMTP_URL: mail.url,
      MAIL_FROM: 'reviews@acme.example',
      MAIL_REPLY_TO: 'replies@acme.example',
      HUMAN_GATE_INTERNAL_DOMAINS: 'acme.example',
    };
    return {
      env,
      address: 'Ana <Ana@acme.example>',
      read: () =>
        mail
          .messages()
          .map(({ text }) => text)
          .join('\n'),
      async answer({ verdict, reason, text }) {
        const [sent] = mail.messages();
        if (text) return answerLink(sent!.links[0]!, editOf(text));
        const pipe = await openRuntime({ config: gate, environment: env, listens: false });
        const reply = await sent!.reply(reason ? `${verdict}: ${reason}` : verdict);
        return receive(createReceiver(pipe, readMailSettings(pipe)!), Buffer.from(reply), {
          stampedAt: Date.now(),
        }).finally(pipe.close);
      },
    };
  },

  async 'the inbox'(gate) {
    const { link } = await addReviewer(gate, 'ana');
    let page;
    return {
      address: 'inbox',
      read: async (id) => (page = await (await signIn(link)).get(`/reviews/${id}`)).text,
      answer: ({ verdict, reason, text }) => page.send(text ? editOf(text) : { choice: verdict, reason }),
    };
  },

  async 'the example plugin'({ port }) {
    const chat = await startChat(port);
    return {
      env: { ...chat.env, HUMAN_GATE_PLUGINS: CHAT_PLUGIN },
      address: 'chat:Sales',
      read: () =>
        chat
          .posts()
          .map(({ text }) => text)
          .join('\n'),
      async answer({ verdict, reason, text }) {
        const told = await chat.reply(
          chat.posts()[0],
          text ? 'edit' : reason ? `${verdict}: ${reason}` : verdict,
        );
        if (text) await answerLink(/http\S+/.exec(told)![0], editOf(text));
      },
    };
  },
};

describe.each(Object.keys(DRIVERS))('%s', (channel) => {
  for (const { name, run } of channelContract(DRIVERS[channel]!)) test(name, run);
});
