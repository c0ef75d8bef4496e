const css = String.raw;

export const FRAME = css`
  :root {
    --ink: #1d1c1d;
    --soft: #616061;
    --line: #dddcdd;
    --wash: #f8f8f8;
    --link: #1264a3;
    --green: #007a5a;
    --red: #c8174f;
    --mono: Monaco, Menlo, Consolas, 'Liberation Mono', monospace;
  }
  * {
    box-sizing: border-box;
  }
  body {
    margin: 0;
    color: var(--ink);
    font:
      15px/1.467 Lato,
      -apple-system,
      'Segoe UI',
      Roboto,
      Helvetica,
      Arial,
      sans-serif;
  }
  h1,
  h2,
  p {
    margin: 0;
  }
  a {
    color: var(--link);
    text-decoration: none;
  }
  a[href]:hover:not(.button, .close, .sidebar a, .mails a) {
    text-decoration: underline;
  }
  button,
  input,
  select,
  textarea {
    font: inherit;
    color: inherit;
  }
  :focus-visible {
    outline: 2px solid #1d9bd1;
    outline-offset: 1px;
  }
  .feed:focus-visible,
  .modal-body:focus-visible {
    outline-offset: -2px;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .note {
    color: var(--soft);
    font-size: 13px;
    font-weight: 400;
  }
  .error {
    color: var(--red);
    font-size: 13px;
  }
  .shell {
    display: flex;
    flex-direction: column;
    height: 100dvh;
    background: #3b1140;
  }
  .top {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 12px 8px 18px;
    color: #fff;
    font-size: 13px;
    white-space: nowrap;
  }
  .top h1 {
    width: 216px;
    font-size: 15px;
  }
  .top h1 span,
  .top label,
  .status {
    color: #d3c3d5;
    font-weight: 400;
  }
  .top .avatar {
    width: 26px;
    height: 26px;
    font-size: 11px;
    border-radius: 6px;
  }
  .top select {
    min-width: 0;
    padding: 4px 8px;
    border: 1px solid #7d5a82;
    border-radius: 6px;
    background: #55285a;
  }
  .status::before {
    content: '';
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 7px;
    border-radius: 50%;
    background: #e8912d;
  }
  .status.connected::before {
    background: #2bac76;
  }
  .columns {
    display: flex;
    flex: 1;
    min-height: 0;
    margin: 0 5px 5px;
    overflow: hidden;
    border-radius: 9px;
    background: #fff;
  }
  .sidebar {
    flex: none;
    width: 236px;
    padding: 0 8px 16px;
    overflow: auto;
    background: #512656;
    color: #e0d3e2;
  }
  .sidebar .team {
    padding: 12px 10px 0;
    color: #fff;
    font-size: 18px;
    font-weight: 800;
  }
  .sidebar h2 {
    padding: 18px 10px 4px;
    color: #cbb7ce;
    font-size: 13px;
    font-weight: 400;
  }
  .sidebar a {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 3px 10px;
    border-radius: 6px;
    color: inherit;
    white-space: nowrap;
  }
  .sidebar a .grow,
  .mails a > div,
  .mails b {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .sidebar a[href]:hover {
    background: #653a6a;
  }
  .sidebar a[href][aria-current] {
    background: #f6e9f8;
    color: #39063a;
  }
  .sidebar a[data-unread] {
    color: #fff;
    font-weight: 700;
  }
  .sidebar a[data-unread]::after {
    content: attr(data-unread);
    padding: 0 8px;
    border-radius: 10px;
    background: #ecc7f2;
    color: #39063a;
    font-size: 12px;
  }
  .icon {
    width: 16px;
    text-align: center;
  }
  .icon.lock {
    font-size: 11px;
    filter: grayscale(1) brightness(1.2);
  }
  .pane {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    background: #fff;
  }
  .pane > header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    height: 50px;
    padding: 0 12px 0 20px;
    border-bottom: 1px solid var(--line);
    white-space: nowrap;
    overflow: hidden;
  }
  .pane > header h2 {
    font-size: 18px;
    font-weight: 800;
  }
  .thread {
    flex: 0 0 min(42%, 520px);
    border-left: 1px solid var(--line);
  }
  .close {
    width: 34px;
    padding: 0;
    border: 0;
    border-radius: 6px;
    background: none;
    color: var(--soft);
    font-size: 24px;
    line-height: 34px;
    text-align: center;
    cursor: pointer;
  }
  .close:hover {
    background: #eee;
  }
  .empty {
    margin: auto;
    padding: 48px 24px;
    color: var(--soft);
    text-align: center;
  }
  .empty h2 {
    color: var(--ink);
    font-size: 18px;
  }
  .toast:not(:empty) {
    position: fixed;
    z-index: 9;
    bottom: 92px;
    left: 50%;
    width: max-content;
    max-width: 90vw;
    padding: 10px 16px;
    border-radius: 8px;
    background: var(--ink);
    color: #fff;
    transform: translateX(-50%);
  }
`;
