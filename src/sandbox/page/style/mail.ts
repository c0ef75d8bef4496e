const css = String.raw;

export const MAIL = css`
  .mailbox {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .mails {
    flex: none;
    width: 290px;
    overflow: auto;
    border-right: 1px solid var(--line);
  }
  .mails a {
    display: block;
    padding: 12px 16px;
    border-bottom: 1px solid #eee;
    color: inherit;
    font-size: 14px;
  }
  .mails a[href]:hover {
    background: var(--wash);
  }
  .mails a[href][aria-current] {
    background: #edf5fb;
    box-shadow: inset 3px 0 var(--link);
  }
  .mail {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    overflow-wrap: anywhere;
  }
  .mail h2 {
    padding: 16px 24px 10px;
    font-size: 20px;
    font-weight: 400;
    line-height: 1.3;
  }
  .sender {
    display: flex;
    gap: 12px;
    padding: 0 24px 4px;
  }
  .sender .avatar {
    border-radius: 50%;
    text-transform: uppercase;
  }
  .tabs {
    display: flex;
    gap: 20px;
    padding: 0 24px;
    border-bottom: 1px solid var(--line);
    font-size: 13px;
    font-weight: 700;
  }
  .tabs a {
    padding: 8px 0;
    color: var(--soft);
  }
  .tabs a[aria-current] {
    color: var(--ink);
    box-shadow: inset 0 -2px #512656;
  }
  .mail iframe {
    flex: 1;
    width: 100%;
    min-height: 0;
    border: 0;
  }
  .letter {
    flex: 1;
    padding: 16px 24px;
    overflow: auto;
    font: 13px/1.55 var(--mono);
  }
`;
