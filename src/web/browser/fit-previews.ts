const MAX_HEIGHT = 1400;

/** Makes a mail's preview as tall as the mail, so that it needs no scroll bar of its own. */
function fit(frame: EventTarget | null): void {
  const mail = frame instanceof HTMLIFrameElement && frame.contentDocument;
  if (!mail || !mail.body || mail.URL === 'about:blank') return;
  // A mail of a fixed width is shrunk to fit, as a phone's mail app does.
  mail.body.style.zoom = '';
  mail.body.style.zoom = String(
    Math.min(1, mail.documentElement.clientWidth / mail.documentElement.scrollWidth || 1),
  );
  frame.style.height = `${Math.min(mail.documentElement.offsetHeight + 4, MAX_HEIGHT)}px`;
}

const fitAll = (): void => document.querySelectorAll('iframe').forEach(fit);

for (const type of ['load', 'resize']) document.addEventListener(type, ({ target }) => fit(target), true);
addEventListener('resize', fitAll);
fitAll();
