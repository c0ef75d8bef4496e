const css = String.raw;

export const BLOCKS = css`
  .prose {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .block {
    margin: 4px 0;
  }
  .block + .block,
  .prose + .fields {
    margin-top: 8px;
  }
  .block.header {
    font-size: 18px;
    font-weight: 800;
    line-height: 1.33;
  }
  .block.section {
    display: flex;
    align-items: start;
    gap: 12px;
  }
  .block.context {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 12px;
    color: var(--soft);
    font-size: 13px;
  }
  .block.actions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
  .block ul,
  .block ol {
    margin: 0;
    padding-left: 24px;
  }
  .block hr {
    margin: 12px 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 8px 16px;
  }
  blockquote {
    margin: 4px 0;
    padding-left: 12px;
    border-left: 4px solid var(--line);
    overflow-wrap: anywhere;
  }
  .preformatted {
    margin: 4px 0;
    padding: 8px;
    border: 1px solid var(--line);
    border-radius: 4px;
    background: var(--wash);
    font: 12px/1.5 var(--mono);
  }
  code {
    padding: 2px 3px 1px;
    border: 1px solid var(--line);
    border-radius: 3px;
    background: var(--wash);
    color: #c01343;
    font: 12px var(--mono);
  }
  .mention {
    padding: 0 2px 1px;
    border-radius: 3px;
    background: #e8f5fa;
    color: var(--link);
  }
  .mention.loud {
    background: #fcefc3;
    color: var(--ink);
    font-weight: 700;
  }
  .picture {
    display: inline-block;
    padding: 0 6px;
    border: 1px dashed #aaa;
    border-radius: 4px;
    color: var(--soft);
    font-size: 12px;
  }
`;
