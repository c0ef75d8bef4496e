const css = String.raw;

export const PHONE = css`
  @media (max-width: 760px) {
    .top h1 {
      width: auto;
    }
    .top label,
    .top .avatar,
    .sidebar .team,
    .sidebar h2,
    main:has(+ .thread) {
      display: none;
    }
    .status {
      font-size: 0;
      min-width: 16px;
    }
    .columns,
    .mailbox {
      flex-direction: column;
    }
    .sidebar {
      display: flex;
      width: auto;
      padding: 6px;
    }
    .thread {
      flex: 1;
      border: 0;
    }
    .post {
      padding: 8px 12px;
    }
    .composer {
      margin: 0 12px 12px;
    }
    .fields {
      grid-template-columns: 1fr;
    }
    .backdrop {
      padding: 8px;
    }
    dialog.modal {
      max-width: 92vw;
    }
    .mails {
      width: auto;
      max-height: 22vh;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
    .mails a > .note {
      display: none;
    }
  }
  @media (hover: none) {
    .reply-action {
      position: static;
      padding: 0;
      border: 0;
      background: none;
      opacity: 1;
    }
  }
`;
