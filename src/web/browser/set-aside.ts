const draftList = document.getElementById('list') as HTMLFormElement;
let saving: Promise<unknown> = Promise.resolve();
let unsaved = 0;

// Each tick is stored at once and in order, so that it holds however the page is left.
draftList.addEventListener('change', ({ target }) => {
  const { checked, value } = target as HTMLInputElement;
  const csrf = draftList.querySelector<HTMLInputElement>('[name=csrf]')?.value ?? '';
  const body = new URLSearchParams({ csrf, [checked ? 'back' : 'aside']: value });
  const save = (): Promise<Response> =>
    fetch(draftList.dataset['aside'] as string, { method: 'POST', body, keepalive: true });
  saving = (unsaved++ === 0 ? save() : saving.then(save)).catch(() => {}).finally(() => unsaved--);
});

draftList.addEventListener('submit', (event) => {
  if (unsaved === 0) return;
  event.preventDefault();
  // A form ignores a submission that is asked for before its last one has been dealt with.
  void saving.then(() => setTimeout(() => draftList.requestSubmit(event.submitter)));
});

// A page that the browser kept for Back may show ticks that have been taken away since.
addEventListener('pageshow', ({ persisted }) => persisted && location.assign(draftList.action));
