import { PALETTE } from '../../../web/markup/palette.ts';

const FRAME = `
html { scroll-padding-top: 5rem; }
body {
  margin: 0; background: var(--back); color: var(--ink); font: 1rem/1.6 system-ui, sans-serif;
  display: grid; grid-template-columns: 1fr minmax(0, 52rem) 23rem 1fr; column-gap: 1.25rem; align-items: start;
}
a { color: var(--accent); }
code, pre, kbd { font-family: var(--mono); font-size: .875em; }
:focus-visible, .segments label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 2px; }
[tabindex='-1']:focus { outline: none; }
.unseen { position: absolute; width: 1px; height: 1px; margin: 0; overflow: hidden; clip-path: inset(50%); }
.bar {
  grid-column: 1 / -1; position: sticky; top: 0; z-index: 2; display: flex; gap: 1rem; align-items: center;
  padding: .6rem max(1rem, 50% - 38.1rem); background: var(--paper); border-bottom: 1px solid var(--line);
}
.bar h1 { flex: 1; margin: 0; font-size: 1.05rem; line-height: 1.3; overflow-wrap: anywhere; }
.round { margin-left: .5rem; color: var(--soft); font-size: .875rem; font-weight: 400; white-space: nowrap; }
.to-feedback { font-size: .875rem; white-space: nowrap; }
`;

const SHEET = `
#sheet {
  grid-column: 2; margin: 1.25rem 0 4rem; padding: 1.75rem 2.5rem 2.5rem .5rem; min-height: 60vh;
  background: var(--paper); border: 1px solid var(--line); border-radius: 10px;
}
.notice { margin: 0 0 1rem 3.75rem; padding: .5rem .75rem; border-radius: 6px; background: var(--wash); font-size: .875rem; }
.lazy { content-visibility: auto; contain-intrinsic-size: auto 6000px; }
.part { display: grid; grid-template-columns: 3.75rem minmax(0, 1fr); align-items: baseline; padding: .4rem 0; border-radius: 6px; }
.part:target { background: var(--wash); }
.preview, .source { grid-column: 2; margin: 0; overflow-wrap: anywhere; }
.preview { overflow-x: auto; }
.source { white-space: pre-wrap; }
[data-view='source'] .preview, [data-view='preview'] :is(.source, .source-only) { display: none; }
button.anchor {
  justify-self: center; min-width: 2.25rem; min-height: 1.5rem; padding: 0 .25rem; border-color: transparent; background: none;
  color: var(--soft); font: .75rem var(--mono); user-select: none;
}
.part:hover .anchor { border-color: var(--edge); }
.changed .anchor { background: var(--green-wash); color: var(--green); }
[data-marked] button.anchor { background: var(--accent); color: var(--on-accent); }
[data-marked='objection'] button.anchor { background: var(--red); }
::highlight(quoted) { background-color: var(--marker); }
.preview > :first-child { margin-top: 0; }
.preview > :last-child { margin-bottom: 0; }
.preview :is(h1, h2, h3, h4) { line-height: 1.25; padding-top: .5rem; }
.preview h1 { font-size: 1.8rem; }
.preview h2 { font-size: 1.35rem; }
.preview :is(ul, ol) { padding-left: 1.6rem; }
.preview li > p { margin: .25rem 0; }
.preview code { padding: .1em .3em; border-radius: 4px; background: var(--wash); }
.preview pre { padding: .75rem 1rem; border-radius: 6px; background: var(--wash); white-space: pre-wrap; }
.preview pre code { padding: 0; font-size: 1em; }
.preview table { border-collapse: collapse; font-size: .925rem; overflow-wrap: break-word; }
.preview :is(th, td) { padding: .35rem .7rem; border: 1px solid var(--line); vertical-align: top; }
.preview th { background: var(--wash); }
.preview th:not([align]) { text-align: start; }
.preview hr { border: 0; border-top: 1px solid var(--edge); }
.preview img { max-width: 100%; height: auto; }
.preview a:not([href]) { text-decoration: underline dotted; color: inherit; }
.as-written { white-space: pre-wrap; }
.image { padding: .1rem .4rem; border: 1px dashed var(--edge); border-radius: 4px; color: var(--soft); font-size: .875rem; }
.image::before { content: 'Image: '; }
.image::after { content: ' (' attr(data-address) ')'; }
blockquote { margin: .4rem 0; padding-left: .75rem; border-left: 3px solid var(--line); color: var(--soft); }
`;

const CONTROLS = `
#feedback {
  grid-column: 3; position: sticky; top: 4.65rem; max-height: calc(100vh - 5.9rem); overflow-y: auto; margin-top: 1.25rem;
  padding: .25rem 1.1rem 0; scroll-padding-bottom: 9rem; background: var(--paper); border: 1px solid var(--line); border-radius: 10px; font-size: .9rem;
}
#feedback h2, .field, legend { margin: .9rem 0 .3rem; padding: 0; font-size: .9rem; font-weight: 600; }
#feedback ul { margin: 0; padding: 0; list-style: none; }
fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
legend { margin-bottom: 0; padding: .6rem 0 .2rem; }
.field { display: block; }
.field :is(input, textarea) {
  display: block; width: 100%; margin-top: .25rem; padding: .45rem .6rem; border: 1px solid var(--edge); border-radius: 6px;
  background: var(--paper); color: inherit; font: 1rem/1.45 system-ui, sans-serif; resize: vertical;
}
.field textarea { field-sizing: content; min-height: 4rem; max-height: 40vh; }
.choice { display: flex; gap: .5rem; align-items: center; min-height: 1.75rem; }
.choice input { width: 1rem; height: 1rem; margin: 0; flex: none; accent-color: var(--accent); }
.hint { margin: .3rem 0; color: var(--soft); font-size: .825rem; overflow-wrap: anywhere; }
.problem, .done { margin: .5rem 0; color: var(--red); }
.done { color: var(--green); }
#outcome:empty, .problem:empty { margin: 0; }
button {
  padding: .4rem .8rem; border: 1px solid var(--edge); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit; cursor: pointer;
}
button:hover { filter: brightness(.95); }
button.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); font-weight: 600; }
button.quiet { padding: .1rem .35rem; border-color: transparent; background: none; color: var(--accent); }
.buttons { display: flex; flex-wrap: wrap; gap: .5rem; margin: 1rem 0 .5rem; }
.hand-over { position: sticky; bottom: 0; margin-top: 1rem; padding-bottom: .5rem; border-top: 1px solid var(--line); background: var(--paper); }
.hand-over .buttons { gap: .35rem; margin-top: .75rem; font-size: .85rem; }
.hand-over button { flex: auto; padding-inline: .5rem; }
.buttons .quiet { margin-left: auto; }
.segments { display: flex; gap: 2px; padding: 2px; border-radius: 8px; background: var(--wash); font-size: .875rem; }
.segments label { flex: 1; position: relative; padding: .2rem .75rem; border-radius: 6px; text-align: center; }
.segments input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer; }
.segments label:has(:checked) { background: var(--ink); color: var(--paper); }
@media (forced-colors: active) { .segments label:has(:checked) { border: 2px solid; } }
.card { margin: .5rem 0; padding: .5rem .7rem; border: 1px solid var(--line); border-radius: 8px; overflow-wrap: anywhere; }
.card p { margin: .3rem 0; white-space: pre-wrap; }
.card-head { display: flex; gap: .5rem; align-items: center; font-size: .825rem; }
.card-end { margin-left: auto; color: var(--soft); }
.tag { padding: 0 .5rem; border-radius: 1rem; background: var(--wash); font-weight: 600; white-space: nowrap; }
.tag.blocker, .card del { background: var(--red-wash); color: var(--red); }
.tag.major { background: var(--amber-wash); color: var(--amber); }
.tag.edit, .card ins { background: var(--green-wash); color: var(--green); }
#tools { position: absolute; z-index: 1; display: flex; padding: 2px; border-radius: 8px; background: var(--ink); user-select: none; }
#tools button { border: 0; background: none; color: var(--paper); font-size: .875rem; white-space: nowrap; }
#tools kbd { margin-left: .2rem; padding: 0 .25rem; border: 1px solid; border-radius: 4px; }
dialog {
  width: min(36rem, 100vw - 1.5rem); max-width: none; padding: 1.1rem 1.25rem .75rem; border: 1px solid var(--line);
  border-radius: 12px; background: var(--paper); color: inherit;
}
dialog::backdrop { background: #0007; }
dialog h2 { margin: 0 0 .5rem; font-size: 1.1rem; }
#composer-quote { max-height: 8rem; overflow-y: auto; white-space: pre-wrap; overflow-wrap: anywhere; }
[data-mode='edit'] .for-comment, [data-mode='comment'] .for-edit { display: none; }
@media (max-width: 60rem) {
  body { display: block; }
  .bar { gap: .6rem; }
  .round { display: block; margin: 0; }
  #sheet { margin: 0; padding: 1rem 1rem 2rem 0; min-height: 0; border-width: 0 0 1px; border-radius: 0; }
  .part { grid-template-columns: 2.9rem minmax(0, 1fr); }
  .notice { margin-left: 1rem; }
  .hand-over { position: static; }
  #feedback { position: static; max-height: none; margin: .75rem; }
}
@media (hover: none) { #tools kbd { display: none; } }
`;

export const STYLES = PALETTE + FRAME + SHEET + CONTROLS;
