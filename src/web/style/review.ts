export const REVIEW = `
.heading { margin-bottom: 1.1rem; }
.heading .facts { margin-top: .35rem; }
.columns { display: grid; grid-template-columns: minmax(0, 1fr) 20rem; gap: 0 1.25rem; align-items: start; }
.side { position: sticky; top: 1rem; max-height: calc(100vh - 1rem); overflow-y: auto; }
.context { margin: 0 0 1rem; padding: .1rem 0 .1rem .8rem; border-left: 3px solid var(--edge); font-size: .925rem; }
.context h2 { margin: 0; }
.top { display: flex; gap: .5rem; align-items: center; justify-content: space-between; }
.top h2 { margin: 0 auto 0 0; }
.name { color: var(--soft); font-size: .875rem; }
del + ins { margin-left: .15em; }
.name .tag { font-weight: 400; }
form:not(.editing) :is(.editor, #discard), .editing :is(.reading, #edit) { display: none; }
.problem { margin: 0; color: var(--red); font-size: .875rem; }
del, ins { border-radius: 3px; }
del { background: var(--red-wash); color: var(--red); }
ins { background: var(--green-wash); color: var(--green); }
.quoted { background: var(--marker); color: inherit; }
.rows > li { padding: .55rem 0; border-top: 1px solid var(--line); }
.rows > li:last-child { padding-bottom: 0; }
.rows .tag { white-space: normal; overflow-wrap: anywhere; }
.rows p { margin: .2rem 0; }
blockquote { margin: .3rem 0; padding-left: .7rem; border-left: 3px solid var(--marker); color: var(--soft); font-size: .925rem; }
.inline { display: flex; flex-wrap: wrap; gap: 0 1.1rem; font-size: .9rem; }
.inline label { display: flex; gap: .4rem; align-items: center; min-height: 2.25rem; }
#review:not(:has([value='waive']:checked)) .waiver { display: none; }
.new-comment { display: grid; grid-template-columns: 1fr 1fr; gap: 0 .75rem; margin-top: .75rem; padding: 0 .9rem .4rem; border-radius: 8px; background: var(--wash); }
.new-comment > * { min-width: 0; }
.new-comment :is(.whole, .quote) { grid-column: 1 / -1; }
.new-comment .quote textarea { min-height: 2.5rem; max-height: 9rem; }
.new-comment button { justify-self: end; }
.choice { display: flex; gap: .6rem; align-items: center; min-height: 2.6rem; margin-top: .4rem; padding: 0 .75rem; border: 1px solid var(--line); border-radius: 8px; font-weight: 500; cursor: pointer; }
.choice:hover { border-color: var(--edge); }
.choice kbd { margin-left: auto; }
.choice:has(:checked) { border-color: var(--accent); box-shadow: inset 0 0 0 1px var(--accent); }
legend h2 { margin: 0; }
#decision:has([value='approve']:checked) #send { background: var(--green); }
#decision:has([value='reject']:checked) #send { background: var(--red); }
#decision .keys.soft { margin-bottom: 0; text-align: center; }
.asks { border: 2px solid var(--amber); outline: none; }
.asks > h2 + p { margin: .2rem 0 .6rem; }
.buttons { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .9rem; }
.buttons > *, .buttons > button.primary { flex: 1 1 11rem; width: auto; max-width: 20rem; min-height: 2.75rem; margin: 0; }
/* The second half of a double click must not confirm what nobody has read. */
#confirm .primary { animation: settle .6s; }
#moved, #trouble { position: sticky; top: .5rem; z-index: 2; }
#tools { position: absolute; z-index: 1; display: flex; padding: 2px; border-radius: 8px; background: var(--ink); user-select: none; }
#tools button { border: 0; background: none; color: var(--paper); }
@media (max-width: 56rem) {
  html:has(#decision) { scroll-padding-bottom: 0; }
  .columns > :first-child :is(input, textarea, select, button, a, summary) { scroll-margin-bottom: 16rem; }
  .columns { display: block; }
  .side { position: static; max-height: none; }
  /* The decision is a bar at the foot of the window, which opens once a choice is made. */
  .side:has(#decision) { display: contents; }
  #decision { position: sticky; bottom: 0; z-index: 1; max-height: 80dvh; margin-inline: -.75rem; padding: .5rem .75rem; overflow-y: auto; border-radius: 0; border-inline: 0; box-shadow: 0 -4px 12px #0002; }
  #decision legend { position: absolute; clip-path: inset(50%); }
  .choices { display: grid; grid-template-columns: none; grid-auto-columns: 1fr; grid-auto-flow: column; gap: .4rem; }
  .choices .choice { position: relative; justify-content: center; min-height: 2.75rem; margin: 0; padding: 0 .2rem; border-color: var(--edge); font-size: .875rem; line-height: 1.15; text-align: center; overflow-wrap: normal; }
  .choices input { position: absolute; inset: 0; width: 100%; height: 100%; border-radius: 8px; appearance: none; cursor: pointer; }
  .choices .choice:has(:checked) { border-color: var(--accent); color: var(--accent); font-weight: 700; }
  .choices kbd, #decision:not(:has(.choices :checked)) .sending { display: none; }
  #decision .labelled { margin-top: .4rem; }
  #decision textarea { min-height: 2.5rem; max-height: 6rem; }
  #decision p { margin: .25rem 0; }
  /* The button appears under the finger that chose, so a double tap must not press it. */
  #decision #send { margin-top: .25rem; animation: settle .6s; }
}
@media (max-width: 40rem) {
  .new-comment { grid-template-columns: minmax(0, 1fr); }
}
`;
