import { expect, test } from 'vitest';
import { readAnswer, type FormValues } from '../../src/present/read-answer.ts';
import { reviewForm } from '../../src/present/review-form.ts';
import { loadedReview } from './loaded-review.ts';

const values = (given: Partial<FormValues>): FormValues => ({
  fields: {},
  comments: [],
  objections: {},
  waiveReason: '',
  decision: undefined,
  reason: '',
  warned: undefined,
  ...given,
});

async function setUp() {
  const { view, people } = await loadedReview();
  const form = reviewForm(view, people.person('ana'));
  const idOf = (label: string) => form.fields.find((field) => field.label === label)!.id;
  const read = (given: Partial<FormValues>, who = 'ana'): any =>
    readAnswer(view, people.person(who), values(given));
  const send = (who: string, given: Partial<FormValues>) =>
    people.answer(view, who, read(given, who).submission);
  return { view, people, form, idOf, read, send };
}

test('the form has an input for what can be edited, and the choices that are open to this person', async () => {
  const { view, people, form } = await setUp();
  const choices = (name: string) => {
    const { decisions, objections } = reviewForm(view, people.person(name));
    return [decisions, objections[0]!.choices].map((list) => list.map(({ value }) => value).join());
  };
  expect(form.fields.map(({ label }) => label)).toEqual(['to', 'subject', 'text', 'html wording']);
  expect(choices('ana')).toEqual([
    'approve,request-changes,reject,comment',
    'if-approved,repeat,resolve,waive',
  ]);
  expect(choices('ben')).toEqual(['approve,request-changes,reject,comment', 'repeat,resolve,waive']);
  expect(choices('the ceo')[0]).toBe('request-changes,reject,comment');
});

test('an edit is saved without a decision, and the review stays open', async () => {
  const { idOf, send } = await setUp();
  const { view } = await send('ben', { decision: 'comment', fields: { [idOf('subject')]: 'Our offer' } });
  expect(view).toMatchObject({ open: true, reviewers: [], content: { subject: 'Our offer' } });
});

test('each problem is given under its input', async () => {
  const { read } = await setUp();
  const inputsAtFault = (given: Partial<FormValues>) => Object.keys(read(given).problems);
  expect(inputsAtFault({})).toEqual(['decision']);
  expect(inputsAtFault({ decision: 'auto-approve' })).toEqual(['decision']);
  expect(inputsAtFault({ decision: 'comment', comments: [{ severity: 'nit', text: ' ' }] })).toEqual([
    'decision',
  ]);
  expect(inputsAtFault({ decision: 'reject', objections: { c1: 'waive' }, waiveReason: ' ' })).toEqual([
    'waiveReason',
  ]);
});

test('approving a text and an HTML body that differ takes a warning, which holds for that text only', async () => {
  const { read, idOf } = await setUp();
  const { warning } = read({ decision: 'approve' });
  const approve = { decision: 'approve', warned: warning.key };
  expect(warning.text).toContain('make the same change in both');
  expect(read(approve)).toHaveProperty('submission.verdict', 'approve');
  expect(read({ ...approve, fields: { [idOf('text')]: 'Free!' } })).toHaveProperty('warning');
  expect(read({ decision: 'reject' })).toHaveProperty('submission.verdict', 'reject');
});

test.each([
  ['approve', undefined, false],
  ['approve', 'repeat', true],
  ['request-changes', undefined, true],
  ['request-changes', 'if-approved', true],
  ['request-changes', 'resolve', false],
])("after %s with the choice %s, the author's own objection is open: %s", async (decision, choice, open) => {
  const { send, read } = await setUp();
  const warned = read({ decision: 'approve' }).warning.key;
  const { view } = await send('ana', { decision, warned, objections: { c1: choice } });
  expect(view!.comments[0]).toMatchObject({ id: 'c1', open });
});
