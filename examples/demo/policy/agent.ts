import { fileURLToPath } from 'node:url';
import { GateError, type Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';

export const POLICY = fileURLToPath(new URL('../../policy/sales.yaml', import.meta.url));

/** The policy names these, and the sandbox has all the rest. */
export function addFinanceTeam({ slack }: Sandbox): void {
  slack.addChannel({ name: 'finance', members: ['ben', 'dev'] });
  slack.addGroup('finance', ['ben', 'dev']);
}

export interface Attempt {
  title: string;
  draft: object;
}

const mail = (to: string, subject: string, body: string): Attempt => ({
  title: subject,
  draft: { to, subject, body },
});

export const REFUND: Attempt = {
  title: 'Refund for order 1042',
  draft: { order: 1042, refund: 35, currency: 'USD' },
};
export const DISCOUNT = mail('sam@northwind.example', 'Pricing for Northwind', 'We can offer 60% off.');
export const GOVERNMENT = mail('Pat Lee <Pat@Parks.Example.GOV>', 'Our tender', 'Our bid follows on Monday.');
export const OPTED_OUT = mail('Robin <ROBIN@contoso.example>', 'One more thing', 'Have you thought again?');
export const FOLLOW_UP = mail('kim@northwind.example', 'Following up', 'Would Thursday suit?');

/** The agent names no approver, and at the level `policy` asks for nobody. Resolves to how it went. */
export async function attempt(gate: Gate, { title, draft }: Attempt, signal?: AbortSignal): Promise<string> {
  try {
    const { outcome, reviewers, content, reviewId } = await gate.humanGate(draft, 'policy', undefined, {
      title,
      signal,
    });
    const { rules = [] } = await gate.get(reviewId ?? '');
    const by = reviewers.map(({ name }) => name).join(', then ');
    return [
      `${outcome}${by && ` by ${by}`}: ${JSON.stringify(content)}`,
      `Rules: ${rules.join(', ') || 'none matched'}. In the audit as ${reviewId}.`,
    ].join('\n');
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    return `${error.code}: ${error.message}`;
  }
}
