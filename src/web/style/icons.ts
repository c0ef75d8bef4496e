const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13';

/** Each icon's strokes on a grid of 16, by the elements that show it. A later entry wins. */
const STROKES = {
  '.icon, .notice': `${RING}M8 7.5v3.5M8 5v.1`,
  '.icon.waiting': `${RING}M8 4.5V8l2.3 1.5`,
  '.icon.good, .notice.good': `${RING}M5.2 8.2l2 2l3.6-4`,
  '.icon.bad, .notice.bad': `${RING}M5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4`,
  '.icon.warning, .notice.warning': 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  '.icon.returned': 'M5.5 2.5L2 6l3.5 3.5M2 6h8a3.7 3.7 0 0 1 0 7.5H7',
  '.icon.ended': `${RING}M5.2 8h5.6`,
  '.icon.link': 'M6.5 3H2.5v10.5H13v-4M9.5 2H14v4.5M14 2L7.5 8.5',
  '.icon.file': 'M3.5 1.5H9L12.5 5v9.5h-9zM9 1.5V5h3.5',
};

const image = (strokes: string): string =>
  `url("data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="${strokes}" fill="none" stroke="#000" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>`,
  )}")`;

/** Icons are masks, so they take the colour of their text and add nothing to what is copied or read aloud. */
export const ICONS = `
:is(.icon, .notice)::before { content: ''; display: inline-block; flex: none; width: 1rem; height: 1rem; background: currentColor; vertical-align: -.15em; mask: var(--icon) center / contain no-repeat; }
${Object.entries(STROKES)
  .map(([selector, strokes]) => `${selector} { --icon: ${image(strokes)}; }`)
  .join('\n')}
`;
