const css = String.raw;

export const MESSAGES = css`
  .feed {
    display: flex;
    flex: 1;
    flex-direction: column;
    padding: 12px 0;
    overflow: auto;
  }
  .feed.padded {
    padding: 16px 24px;
  }
  .feed.padded > .block {
    width: 100%;
    max-width: 760px;
    margin: 6px 0;
  }
  .post {
    position: relative;
    display: flex;
    gap: 9px;
    padding: 8px 20px;
  }
  .post:hover,
  .post.private {
    background: var(--wash);
  }
  .post .block {
    max-width: 640px;
  }
  .avatar {
    display: grid;
    flex: none;
    place-items: center;
    width: 36px;
    height: 36px;
    border-radius: 8px;
    color: #fff;
    font-size: 14px;
    font-weight: 700;
  }
  .avatar.app {
    background: linear-gradient(140deg, #16a07a, #0b5d6b);
    font-size: 20px;
  }
  .byline {
    display: flex;
    align-items: baseline;
    gap: 6px;
    line-height: 1.25;
  }
  .tag {
    padding: 1px 4px;
    border-radius: 3px;
    background: #e8e8e8;
    color: #4d4c4d;
    font-size: 10px;
    font-weight: 700;
    text-transform: uppercase;
  }
  .replies {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    margin-top: 4px;
    font-size: 13px;
    font-weight: 700;
  }
  .replies .avatar {
    width: 22px;
    height: 22px;
    border-radius: 5px;
    font-size: 10px;
  }
  .replies .avatar:last-of-type {
    margin-right: 4px;
  }
  .reply-action {
    position: absolute;
    top: 2px;
    right: 16px;
    padding: 3px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: #fff;
    font-size: 13px;
    opacity: 0;
  }
  .post:hover .reply-action,
  .reply-action:focus {
    opacity: 1;
  }
  .rule {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 4px 20px;
    color: var(--soft);
    font-size: 13px;
  }
  .rule::after {
    content: '';
    flex: 1;
    border-top: 1px solid var(--line);
  }
  .file {
    max-width: 640px;
    margin: 6px 0;
    padding: 8px 12px;
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  .file .preformatted {
    max-height: 220px;
    overflow: auto;
  }
  .composer {
    display: flex;
    align-items: end;
    gap: 8px;
    margin: 0 20px 18px;
    padding: 8px 8px 8px 12px;
    border: 1px solid #b6b5b6;
    border-radius: 8px;
  }
  .composer:focus-within {
    border-color: var(--soft);
    box-shadow: 0 1px 6px #0002;
  }
  .composer textarea {
    flex: 1;
    min-width: 0;
    max-height: 160px;
    padding: 3px 0;
    border: 0;
    outline: 0;
    resize: none;
    field-sizing: content;
  }
  .archived {
    padding: 18px;
    background: var(--wash);
    text-align: center;
  }
  .call {
    padding: 4px 0;
    border-bottom: 1px solid #eee;
  }
  .call summary {
    cursor: pointer;
  }
  .call summary > * {
    margin-left: 10px;
  }
  .violation {
    margin-bottom: 8px;
    padding: 8px 12px;
    border-radius: 6px;
    background: #fdf0f3;
    overflow-wrap: anywhere;
  }
`;
