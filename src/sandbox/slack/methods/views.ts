import { checkView } from '../check-blocks.ts';
import { refuse } from '../refusal.ts';
import { addView, rawView, replaceView } from '../views.ts';
import type { Trigger, View, Workspace } from '../workspace.ts';
import { optional, required, TIER, userById, type Args, type Method } from './method.ts';

/** Every `views.*` method has the same rate limit, and answers with the view that it acted on. */
function viewMethod(act: (args: Args, workspace: Workspace) => View): Method {
  return {
    rate: TIER[4],
    run: (args, workspace) => ({ view: rawView(act(args, workspace), workspace.quirks) }),
  };
}

function show(args: Args, workspace: Workspace, stackOf: (trigger: Trigger) => View[]): View {
  const definition = checkView(args.view, 'modal', workspace.quirks);
  const trigger = workspace.triggers.get(required(args, 'trigger_id')) ?? refuse('invalid_trigger_id');
  if (trigger.opened) refuse('exchanged_trigger_id');
  if (performance.now() - trigger.issuedAt > workspace.timing.triggerMs) refuse('expired_trigger_id');
  trigger.opened = addView(workspace, trigger.user, definition, stackOf(trigger));
  return trigger.opened;
}

function replace(args: Args, workspace: Workspace, view: View): View {
  const definition = checkView(args.view, view.definition.type, workspace.quirks);
  if ((optional(args, 'hash') ?? view.hash) !== view.hash) refuse('hash_conflict');
  replaceView(workspace, view, definition);
  return view;
}

export const VIEWS: Record<string, Method> = {
  'views.open': viewMethod((args, workspace) => show(args, workspace, () => [])),
  'views.push': viewMethod((args, workspace) =>
    show(args, workspace, ({ stack }) => (stack?.length ? stack : refuse('not_found'))),
  ),
  'views.update': viewMethod((args, workspace) => {
    const externalId = optional(args, 'external_id');
    const view = externalId
      ? [...workspace.views.values()].findLast((one) => one.definition.external_id === externalId)
      : workspace.views.get(required(args, 'view_id'));
    return replace(args, workspace, view?.stack.includes(view) ? view : refuse('not_found'));
  }),
  'views.publish': viewMethod((args, workspace) => {
    const user = userById(workspace, required(args, 'user_id'));
    const published = workspace.homes.get(user.id);
    if (published) return replace(args, workspace, published);
    const home = addView(workspace, user, checkView(args.view, 'home', workspace.quirks), []);
    workspace.homes.set(user.id, home);
    return home;
  }),
};
