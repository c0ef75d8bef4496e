const css = String.raw;

export const CONTROLS = css`
  .button {
    display: inline-block;
    flex: none;
    min-width: 56px;
    max-width: 240px;
    height: 28px;
    padding: 0 12px;
    overflow: hidden;
    border: 1px solid #b6b5b6;
    border-radius: 6px;
    background: #fff;
    color: var(--ink);
    font-size: 13px;
    font-weight: 700;
    line-height: 26px;
    text-overflow: ellipsis;
    white-space: nowrap;
    cursor: pointer;
  }
  .button:hover {
    box-shadow: 0 1px 3px #0003;
  }
  .button:active {
    transform: translateY(1px);
  }
  .button.primary {
    border-color: transparent;
    background: var(--green);
    color: #fff;
  }
  .button.danger {
    border-color: transparent;
    background: #d81b56;
    color: #fff;
  }
  .label {
    display: block;
    margin-bottom: 6px;
    font-weight: 700;
    overflow-wrap: anywhere;
  }
  .box {
    max-width: 100%;
    padding: 3px 8px;
    border: 1px solid #9b9a9b;
    border-radius: 6px;
    background: #fff;
    font-size: 13px;
  }
  .box.overflow {
    width: 34px;
    appearance: none;
    text-align: center;
  }
  .input .box {
    display: block;
    width: 100%;
    padding: 7px 11px;
    font-size: 15px;
  }
  .input > .note,
  .input > .error {
    margin-top: 4px;
  }
  textarea.box {
    min-height: 78px;
    max-height: 46vh;
    resize: vertical;
    field-sizing: content;
  }
  .box[aria-invalid] {
    border-color: var(--red);
    outline-color: var(--red);
  }
  .choices label {
    display: flex;
    align-items: start;
    gap: 9px;
    padding: 3px 0;
    cursor: pointer;
  }
  .choices input {
    flex: none;
    width: 15px;
    height: 15px;
    margin: 3px 0 0;
    accent-color: var(--link);
  }
`;
