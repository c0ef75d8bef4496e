import type { KnownBlock } from '@slack/types';
import { DeliveryFault } from '../../../gate/errors.ts';
import type { Person } from '../../../gate/review/person.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { escapeMarkup, markup, plain, smallPrint } from '../text.ts';
import type { Workspace } from '../workspace.ts';

/** The person's own link to the review page, or why there is none. Only they may be shown it. */
export async function pageLink(
  { desk }: Workspace,
  view: ReviewView,
  person: Person,
  label: string,
): Promise<KnownBlock> {
  try {
    const link = `<${escapeMarkup(await desk.link(view, person))}|${label}>`;
    return smallPrint(markup(`🔗 ${link}. The link decides in your name, so keep it to yourself.`));
  } catch (error) {
    if (!(error instanceof DeliveryFault)) throw error;
    return smallPrint(plain(`The review page is not available. ${error.message}`));
  }
}
