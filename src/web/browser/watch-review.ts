const INTERVAL = 4000;
const form = document.getElementById('review') as HTMLFormElement;

/** Shows a notice when someone else has acted. The rest of the page never changes while it is being read. */
async function poll(): Promise<void> {
  const standing = document.hidden
    ? undefined
    : await fetch(`${form.action}/standing`)
        .then((response) => (response.ok ? response.text() : undefined))
        .catch(() => undefined);
  if (standing && standing !== form.dataset['standing'])
    document.getElementById('moved')?.removeAttribute('hidden');
  else setTimeout(() => void poll(), INTERVAL);
}

setTimeout(() => void poll(), INTERVAL);
