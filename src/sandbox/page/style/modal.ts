const css = String.raw;

export const MODAL = css`
  .backdrop {
    position: fixed;
    inset: 0;
    display: flex;
    align-items: center;
    justify-content: center;
    padding: 24px;
    background: #0009;
  }
  .modal {
    width: 540px;
    max-width: 100%;
    max-height: 100%;
    padding: 0;
    border: 0;
    border-radius: 10px;
    outline: 0;
    background: #fff;
    color: inherit;
    box-shadow: 0 18px 48px #0005;
  }
  form.modal {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: #0009;
  }
  .modal header {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 18px 16px 12px 24px;
  }
  .modal h2 {
    font-size: 22px;
    font-weight: 800;
  }
  .modal-body {
    padding: 4px 24px 16px;
    overflow: auto;
  }
  .modal-body .block + .block {
    margin-top: 14px;
  }
  .modal footer {
    display: flex;
    justify-content: end;
    gap: 12px;
    padding: 16px 24px;
    border-top: 1px solid var(--line);
  }
  .modal footer .button {
    min-width: 80px;
    height: 36px;
    font-size: 15px;
  }
`;
