import type { Mail } from '../../src/sandbox/index.ts';
import { ANYWAY, DISCOUNT, REPLIES } from './plan.ts';
import type { Read, Screen } from './world.ts';

/** A mail takes longer to be answered than a click. */
const PATIENCE = 6000;

export const readMail: Read = async ({ mail, arrivals }, { id, body }, { person, verdict }) => {
  const request = arrivals.requests(id, person).at(-1);
  if (!request) return undefined;
  const bodyIn = ({ text }: Mail): string | undefined => {
    const discount = [...text.matchAll(DISCOUNT)].at(-1)?.[1];
    return discount && body.replace(/[\d.]+%/, discount);
  };

  function screenOf(saw: string, compose: () => Promise<Buffer>): Screen {
    return {
      personId: person,
      saw,
      meant: saw,
      patience: PATIENCE,
      async send() {
        const { receivedAt } = await mail.deliver(await compose());
        return { answer: 'unknown', at: receivedAt.getTime() };
      },
      followUp() {
        const question = verdict === 'approved' ? arrivals.takeMailQuestion(id, person) : undefined;
        if (!question) return undefined;
        const next = screenOf(bodyIn(question) ?? saw, () => question.replyByLink(ANYWAY));
        return { ...next, question: question.text };
      },
    };
  }
  return screenOf(bodyIn(request) ?? '', () => request.reply(REPLIES[verdict]));
};
