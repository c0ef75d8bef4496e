import type { Message, Modal } from '../../src/sandbox/index.ts';
import type { Act } from '../check/record.ts';
import { afterTyping, ANYWAY, BODY, REPLIES } from './plan.ts';
import type { Read, Screen } from './world.ts';

const WARNING = /Nothing is saved yet[^]*?(?=^Decision)/m;
const APOLOGY = /could not take that/;

export const readSlack: Read = async ({ slack, arrivals }, { id, field }, move) => {
  const card = arrivals
    .cards(id)
    .findLast(({ buttons }) => buttons.length > 0)
    ?.snapshot();
  const onCard = card?.text.match(BODY)?.[0];
  if (!card || !onCard) return undefined;
  const person = slack.person(move.person);
  const unedited = { personId: person.id, saw: onCard, meant: onCard };

  /** A question names no text, so it is taken to be about the one that they last answered. */
  function askedAbout(text: string): Screen | undefined {
    const question = move.verdict === 'approved' ? arrivals.takeSlackQuestion(id, move.person) : undefined;
    return question && { ...pressing(question, ANYWAY, text), question: question.text };
  }
  function pressing(on: Message, label: string, text: string): Screen {
    return {
      personId: person.id,
      saw: text,
      meant: text,
      send: () => person.click(on, label).then(() => ({ answer: 'unknown' })),
      followUp: () => askedAbout(text),
    };
  }

  if (move.via === 'button') return pressing(card, 'Approve', onCard);
  if (move.via === 'reply') {
    let answered = onCard;
    const send = async (): Promise<{ answer: 'unknown'; at: number }> => {
      answered = now();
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
      followUp: () => askedAbout(answered),
    };
  }

  const rejects = move.verdict === 'rejected';
  const modal = await person.openModal(card, rejects ? 'Reject' : 'Edit');
  await modal.waitFor({ field: rejects ? 'Reason' : 'Decision' });
  if (rejects) {
    modal.fill('Reason', 'Not now');
    return { ...unedited, send: () => submit(modal) };
  }
  const saw = modal.value(field);
  const meant = afterTyping(saw, move);
  modal.fill(field, meant);
  if (move.verdict !== 'approved') modal.fill('Comment', 'Too much');
  await modal.select('Decision', move.verdict === 'approved' ? 'Approve' : 'Request changes');
  const form: Screen = {
    personId: person.id,
    saw,
    meant,
    send: () => submit(modal),
    followUp() {
      const question = modal.isOpen ? WARNING.exec(modal.text)?.[0] : undefined;
      return question && modal.value(field) === meant ? { ...form, question } : undefined;
    },
  };
  return form;
};

async function submit(modal: Modal): Promise<{ answer: Act['answer'] }> {
  const refusal = Object.values((await modal.submit()).errors).join(' ');
  if (refusal) return { answer: APOLOGY.test(refusal) ? 'unknown' : 'refused' };
  if (!modal.isOpen) return { answer: 'acknowledged' };
  if (modal.title === 'Saving') await modal.waitFor({ title: /(saved|pending)$/i });
  if (modal.title === 'Saved' || modal.title === 'Approval pending') return { answer: 'acknowledged' };
  return { answer: APOLOGY.test(modal.text) ? 'unknown' : 'refused' };
}
