import { z } from 'zod';
import { checkView } from './check-blocks.ts';
import type { Route } from './delivery.ts';
import { entryError } from './entry-error.ts';
import { beginInteraction, checkingResponse, type Actor } from './interactions.ts';
import { refuse } from './refusal.ts';
import { addView, controlsOf, replaceView } from './views.ts';
import type { View } from './workspace.ts';

const ResponseAction = z.union([
  z.object({ response_action: z.literal('errors'), errors: z.record(z.string(), z.string()) }),
  z.object({ response_action: z.enum(['update', 'push']), view: z.unknown() }),
  z.object({ response_action: z.literal('clear') }),
  z.strictObject({ response_action: z.undefined().optional() }),
]);

/** Presses the submit button. Like Slack's client, it sends nothing while a field breaks its own rules. */
export async function submitView(actor: Actor, view: View, route?: Route): Promise<void> {
  const { workspace, delivery } = actor;
  if (view.definition.type !== 'modal' || !view.definition.submit)
    throw new Error('This view has no submit button.');
  view.errors = Object.fromEntries(
    controlsOf(view.definition.blocks).flatMap((control) => {
      const error = entryError(control, view, workspace.quirks);
      return error ? [[control.block.block_id, error]] : [];
    }),
  );
  try {
    if (Object.keys(view.errors).length > 0) return;
    const payload = { type: 'view_submission', ...beginInteraction(actor, view).fields, response_urls: [] };
    const answer = await delivery.interact('interactive', payload, route);
    checkingResponse(workspace, () => applyResponse(actor, view, answer));
  } finally {
    workspace.changes.announce();
  }
}

/** Presses Cancel, which goes back one view, or the cross, which closes them all. */
export async function closeView(actor: Actor, view: View, all: boolean): Promise<void> {
  if (view.definition.type !== 'modal') return;
  const cleared = all || view.definition.clear_on_close === true;
  const { trigger_id: _none, ...fields } = beginInteraction(actor, view).fields;
  view.stack.splice(cleared ? 0 : -1);
  actor.workspace.changes.announce();
  if (!view.definition.notify_on_close) return;
  await actor.delivery.interact('interactive', { type: 'view_closed', ...fields, is_cleared: cleared });
}

function applyResponse({ workspace, user }: Actor, view: View, answer: unknown): void {
  const response =
    ResponseAction.safeParse(answer || {}).data ?? refuse('invalid_response_action', JSON.stringify(answer));
  if (!view.stack.includes(view)) return;
  switch (response.response_action) {
    case 'errors': {
      const inputs = view.definition.blocks.filter((block) => block.type === 'input');
      const stray = Object.keys(response.errors).find((id) => !inputs.some((block) => block.block_id === id));
      if (stray !== undefined)
        refuse('invalid_response_action', `"${stray}" is not the id of an input block`);
      view.errors = response.errors;
      break;
    }
    case 'update':
      replaceView(workspace, view, checkView(response.view, 'modal', workspace.quirks));
      break;
    case 'push':
      addView(workspace, user, checkView(response.view, 'modal', workspace.quirks), view.stack);
      break;
    case 'clear':
      view.stack.length = 0;
      break;
    case undefined:
      view.stack.splice(view.stack.indexOf(view), 1);
  }
}
