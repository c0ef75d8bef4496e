export const DRAFT = `
#draft { padding-top: 0; }
#draft > .top { min-height: 3rem; margin: 0 calc(-1 * var(--inset)) .4rem; padding: .35rem .5rem .35rem var(--inset); border-bottom: 1px solid var(--line); border-radius: 9px 9px 0 0; background: var(--wash); }
#draft :is(.reading, .editor) > :first-child, #draft .headers { border-top: 0; }
#draft .reading > .field:only-child { padding-bottom: 0; }
.field { display: grid; grid-template-columns: 9rem minmax(0, 1fr); gap: .15rem .75rem; align-items: baseline; padding: .45rem 0; border-top: 1px solid var(--line); }
.field.long { grid-template-columns: minmax(0, 1fr); }
.field.long :is(.words, textarea) { line-height: 1.65; }
.field.code :is(.words, .input > :first-child) { font: .9rem/1.6 var(--mono); }
.field.code .words { padding: .4rem .6rem; border-radius: 6px; background: var(--wash); }
.reading .tool .words { font: 600 1rem var(--mono); }
.type { padding: 0 .3rem; border: 1px solid var(--line); border-radius: 4px; color: var(--soft); font: 400 .72rem system-ui, sans-serif; white-space: nowrap; }
.group { padding: .45rem 0; border-top: 1px solid var(--line); }
.group > .name, .group > .top > .name { color: var(--ink); font-weight: 600; }
.inside { margin: .25rem 0 0 .15rem; padding-left: .85rem; border-left: 2px solid var(--line); }
.inside > :first-child { border-top: 0; }
.inside > .group:last-child { padding-bottom: 0; }

.mail .field { border: 0; }
.headers { padding: .5rem 0; border-block: 1px solid var(--line); }
.inside > .mail > .headers { border-top: 0; }
.reading > .mail > .headers, .editor > .mail > .headers { margin-inline: calc(-1 * var(--inset)); padding: .4rem var(--inset) .75rem; }
.headers .field { grid-template-columns: 5rem minmax(0, 1fr); padding: .1rem 0; }
.subject .words, .subject .input > input { font-weight: 600; }
.subject .words { font-size: 1.1rem; }
.bodies > .field { grid-template-columns: minmax(0, 1fr); padding: .7rem 0; }
.bodies > .field ~ .field { border-top: 1px solid var(--line); }
.reading .bodies > .field:only-child { position: relative; padding-top: 1.1rem; }
.reading .bodies > .field:only-child > .name { position: absolute; top: -.65rem; right: 0; padding-inline: .4rem; background: var(--paper); font-size: .75rem; }
.attachments { padding-top: .6rem; border-top: 1px solid var(--line); }
.attachments h3 { margin: 0 0 .35rem; font-weight: 400; }
.attachments ul { display: flex; flex-wrap: wrap; gap: .5rem; }
.attachments li { padding: .4rem .75rem; border: 1px solid var(--line); border-radius: 8px; font-size: .9rem; }
.attachments .tag { white-space: normal; }

.looks, .source { font-size: .9rem; }
.looks { margin-bottom: .6rem; }
:is(.looks, .source) > summary, .caption { color: var(--soft); font-size: .85rem; font-weight: 500; }
:is(.looks, .source) > summary .soft { font-size: inherit; }
.caption + .words { margin-top: .3rem; padding: .6rem .8rem; border: 1px solid var(--line); border-radius: 8px; background: var(--back); font-size: .9rem; }
.words ~ .looks, .source { margin: .6rem 0 0; }
.looks iframe { display: block; width: 100%; height: 22rem; margin-top: .4rem; border: 1px solid var(--line); border-radius: 8px; background: #fff; }
.editor .looks { margin: .5rem 0 0; }
.editor .looks iframe { max-height: 50vh; }
.looks button { margin-top: .5rem; }
.source > .text { margin-top: .5rem; padding: .5rem .7rem; border-radius: 6px; background: var(--wash); font: .85rem/1.6 var(--mono); }

.items { width: 100%; margin-top: .4rem; border: 1px solid var(--line); border-radius: 8px; border-spacing: 0; font-size: .925rem; }
.items :is(th, td) { padding: .35rem .6rem; text-align: start; vertical-align: baseline; }
.items th { color: var(--soft); font-size: .85rem; font-weight: 500; }
.items thead th { background: var(--wash); overflow-wrap: break-word; }
.items thead th:first-child { width: 2rem; border-top-left-radius: 7px; }
.items thead th:last-child { border-top-right-radius: 7px; }
.items tbody th { white-space: nowrap; }
.items tbody tr:not(.about) > * { border-top: 1px solid var(--line); }
.items .number { font-variant-numeric: tabular-nums; text-align: end; }
.items .number .words { white-space: nowrap; }
.items .words { display: inline-block; vertical-align: top; }
.items .about td { padding-top: 0; }

.markdown > :first-child { margin-top: 0; }
.markdown :is(.h1, .h2, .h3, .h4, .h5, .h6) { margin: 1rem 0 .3rem; font-weight: 600; line-height: 1.3; }
.markdown .h1 { font-size: 1.3rem; }
.markdown .h2 { font-size: 1.12rem; }
.markdown :is(ul, ol) { margin: .4rem 0; padding-left: 1.6rem; list-style: revert; }
.markdown pre { padding: .5rem .7rem; border-radius: 6px; background: var(--wash); white-space: pre-wrap; }
.markdown pre code { padding: 0; }
.markdown blockquote { border-color: var(--line); }
.markdown table { border-collapse: collapse; }
.markdown :is(th, td) { padding: .25rem .6rem; border: 1px solid var(--line); text-align: start; }
.markdown .right { text-align: right; }
.markdown .center { text-align: center; }
.markdown .link { color: var(--accent); }
.markdown .image { padding: 0 .3rem; border: 1px dashed var(--edge); border-radius: 4px; }
.markdown [data-host]::after { content: ' (' attr(data-host) ')'; color: var(--soft); font-size: .85rem; font-weight: 400; }

.thread { margin: .5rem 0; padding: .6rem .8rem; border: 1px solid var(--line); border-radius: 8px; background: var(--back); font: 400 .925rem/1.5 system-ui, sans-serif; text-align: start; white-space: normal; }
.thread .rows > li { padding: 0; border: 0; }
.thread:has(> .change) { padding: .1rem .8rem; border-width: 0 0 0 3px; border-color: var(--edge); border-radius: 0; background: none; }
.change > .soft { font-size: .8rem; font-weight: 600; }
.reading .thread.marked blockquote { display: none; }
.thread .inline { margin-bottom: -.35rem; }
.thread .tag.plain { background: var(--line); }
.thread .new-comment { margin: -.6rem 0 -.3rem; padding: 0; background: none; }
.thread .new-comment .quote { grid-column: auto; }
.thread .anchor { display: none; }

.editor .field { padding: .35rem 0; border: 0; }
.editor .field.long { padding-block: .5rem; }
.editor .headers .field { grid-template-columns: 7rem minmax(0, 1fr); padding: .2rem 0; }
.editor .field:not(.long) textarea { min-height: 2.5rem; }
.editor .input p { margin: .15rem 0 0; }
.editor .input p:empty { margin: 0; }
.editor .input :is(.number, [type='date']) { max-width: 12rem; }
.editor .input select { width: auto; min-width: min(12rem, 100%); max-width: 100%; }
.editor .input .choice { margin: 0 0 .3rem; padding-block: .3rem; font-weight: 400; }
.editor [aria-invalid='true']:is(input, select, textarea) { border-color: var(--red); outline-color: var(--red); box-shadow: inset 0 0 0 1px var(--red); }
.editor .list > .inside { margin-left: 0; padding: 0; border: 0; }
.editor .list > .inside > .group, .removed { margin-bottom: .5rem; padding: .2rem .75rem .4rem; border: 1px solid var(--line); border-radius: 8px; }
.editor .list > .inside > .group > .inside { display: grid; grid-template-columns: repeat(auto-fit, minmax(7rem, 1fr)); gap: 0 .75rem; align-items: start; margin: 0; padding: 0; border: 0; }
.editor .list > .inside > .group > .inside > .field { grid-template-columns: minmax(0, 1fr); padding: 0 0 .35rem; }
.editor .list > .inside > .group > .inside > :is(:not(.field), .long, :has(.thread, .choice)) { grid-column: 1 / -1; }
.edited > .name::after { content: 'edited'; margin-left: .35rem; padding: 0 .4rem; border-radius: 1rem; background: var(--accent-wash); color: var(--accent); font-size: .72rem; font-weight: 600; white-space: nowrap; }
.editor .value > .quiet { float: right; }
.editor .value:has(> [name='edit-near']) { padding: .4rem .2rem .4rem .6rem; border: 1px dashed var(--line); border-radius: 8px; }
.editor [name='edit-near'] { margin-block: -.4rem; }
.editor button { white-space: normal; }
.toggle { margin: .35rem 0; }
.toggle.removed { padding-block: .2rem; border-style: dashed; color: var(--red); font-size: .9rem; }
.adds { justify-self: start; border-style: dashed; }
.adds::before { content: '+ ' / ''; }

/* Numbers end at the right of their column, and would run into the words of the next. */
@media (width > 40rem) { .items .number + :not(.number) { padding-inline-start: 1.75rem; } }
/* Edit and Discard stay in reach while a long draft scrolls. */
@media (width > 56rem) { #draft > .top { position: sticky; top: 0; z-index: 1; } }
/* Where there is room, a mail's preview stays in sight beside its wording. */
@media (min-width: 75rem) {
  body:has(.editing .editor .bodies > .looks) :is(main, .bar > div) { max-width: 96rem; }
  .editor .bodies:has(> .looks) { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 1.25rem; align-items: start; }
  .editor .bodies > * { grid-column: 1 / -1; }
  .editor .bodies > .looks { position: sticky; top: 3.5rem; grid-column: 1; }
  .editor .bodies > .looks + .field { grid-column: 2; }
  .editor .bodies > .looks iframe { max-height: calc(100vh - 6rem); margin-top: .15rem; }
}
@media (max-width: 40rem) {
  .field { grid-template-columns: 6.5rem minmax(0, 1fr); }
  .headers .field { grid-template-columns: 4rem minmax(0, 1fr); }
  .field.code, .editor .field:has(.input), .editor .headers .field:has(.input), .field:has(> .value > .thread) { grid-template-columns: minmax(0, 1fr); }
  .inside { padding-left: .6rem; }
  .items :is(th, td) { padding-inline: .4rem; }
  .items.wide, .items.wide :is(tbody, tr, th, td) { display: block; }
  .items.wide thead { display: none; }
  .items.wide tbody tr:not(.about) > * { padding-block: .1rem; border: 0; text-align: start; }
  .items.wide tr { padding: .3rem .2rem; }
  .items.wide tr + tr:not(.about) { border-top: 1px solid var(--line); }
  .items.wide tbody th { color: var(--ink); font-weight: 600; }
  .items.wide td[data-name] { display: grid; grid-template-columns: 6rem minmax(0, 1fr); gap: .5rem; }
  .items.wide td[data-name]::before { content: attr(data-name); color: var(--soft); font-size: .875rem; }
}
`;
