import type { Modal } from '../../src/sandbox/index.ts';
import type { Act } from '../check/record.ts';
import { afterTyping, BODY } from './plan.ts';
import type { Read } from './world.ts';

const REPLIES = {
  approved: 'approve',
  rejected: 'reject: not now',
  'changes-requested': 'blocker: too much',
};
const APOLOGY = /could not take that/;

export const readSlack: Read = async ({ slack, arrivals }, { id }, move) => {
  const card = arrivals
    .cards(id)
    .findLast(({ buttons }) => buttons.length > 0)
    ?.snapshot();
  const onCard = card?.text.match(BODY)?.[0];
  if (!card || !onCard) return undefined;
  const person = slack.person(move.person);
  const unedited = { personId: person.id, saw: onCard, meant: onCard };

  if (move.via === 'button')
    return { ...unedited, send: () => person.click(card, 'Approve').then(() => ({ answer: 'unknown' })) };
  if (move.via === 'reply') {
    const send = async (): Promise<{ answer: 'unknown'; at: number }> => {
      const { ts } = await person.reply(card, REPLIES[move.verdict]);
      return { answer: 'unknown', at: Number(ts) * 1000 };
    };
    // A reply is about the card as it stands, so only a click can be made on an old screen.
    const now = (): string =>
      arrivals
        .cards(id)
        .find(({ ts }) => ts === card.ts)
        ?.text.match(BODY)?.[0] ?? '';
    return {
      personId: person.id,
      get saw() {
        return now();
      },
      get meant() {
        return now();
      },
      send,
    };
  }

  const rejects = move.verdict === 'rejected';
  const modal = await person.openModal(card, rejects ? 'Reject' : 'Edit');
  await modal.waitFor({ field: rejects ? 'Reason' : 'Decision' });
  if (rejects) {
    modal.fill('Reason', 'Not now');
    return { ...unedited, send: () => submit(modal) };
  }
  const saw = modal.value('body');
  const meant = afterTyping(saw, move);
  modal.fill('body', meant);
  if (move.verdict !== 'approved') modal.fill('Comment', 'Too much');
  await modal.select('Decision', move.verdict === 'approved' ? 'Approve' : 'Request changes');
  return { personId: person.id, saw, meant, send: () => submit(modal) };
};

async function submit(modal: Modal): Promise<{ answer: Act['answer'] }> {
  const refusal = Object.values((await modal.submit()).errors).join(' ');
  if (refusal) return { answer: APOLOGY.test(refusal) ? 'unknown' : 'refused' };
  if (!modal.isOpen) return { answer: 'acknowledged' };
  if (modal.title === 'Saving') await modal.waitFor({ title: /saved$/i });
  if (modal.title === 'Saved') return { answer: 'acknowledged' };
  return { answer: APOLOGY.test(modal.text) ? 'unknown' : 'refused' };
}
