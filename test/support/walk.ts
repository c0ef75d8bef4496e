import { DomUtils } from 'htmlparser2';
import { readPage } from './inbox.ts';

/** By an input's name or a field's label. A list replaces all the values under that name. */
type Typing = Record<string, string | string[] | ((value: string) => string)>;

export interface Tab extends Awaited<ReturnType<typeof readPage>> {
  /** The ids of the drafts that are ticked. */
  ticked: string[];
  follow(link: string): Promise<Tab>;
  press(button: string, typing?: Typing): Promise<Tab>;
}

/** A tab without scripts, which follows links and presses buttons by their words. An earlier page stays usable. */
export async function browse(url: string | URL, cookie = '', body?: URLSearchParams): Promise<Tab> {
  const page = await readPage(
    await fetch(url, { headers: { cookie }, ...(body && { method: 'POST', body }) }),
  );
  const named = (tag: string, words: string) =>
    page.all(tag).find((element) => DomUtils.textContent(element).trim() === words)?.attribs;
  function find(tag: string, words: string) {
    const found = named(tag, words);
    if (!found) throw new Error(`The page has no ${tag} "${words}":\n${page.text}`);
    return found;
  }

  function filledIn(typing: Typing) {
    const form = new URLSearchParams();
    for (const control of page.all('input', 'textarea')) {
      const { name = '', type = '', value = DomUtils.textContent(control).slice(1) } = control.attribs;
      const unticked = /radio|checkbox/.test(type) && !('checked' in control.attribs);
      if (name && !unticked && !name.startsWith('comment-')) form.append(name, value);
    }
    for (const [label, typed] of Object.entries(typing)) {
      const name = named('span', label)?.id?.replace('name-', '') ?? label;
      const values = typeof typed === 'function' ? [typed(form.get(name) ?? '')] : [typed].flat();
      form.delete(name);
      for (const value of values) form.append(name, value);
    }
    return form;
  }

  return {
    ...page,
    ticked: filledIn({}).getAll('draft'),
    follow: (link) => browse(new URL(find('a', link).href!, page.url), cookie),
    press(button, typing = {}) {
      const form = filledIn(typing);
      const { name, value = '' } = find('button', button);
      if (name) form.append(name, value);
      return browse(new URL(page.all('form').at(-1)!.attribs.action!, page.url), cookie, form);
    },
  };
}

/** From a digest's link to the first draft. */
export const startWalk = async (link: string, reviewer: string) =>
  (await browse(link)).press('Start reviewing', { reviewer });
