const INTERVAL = 4000;
const form = document.getElementById('review') as HTMLFormElement;

/** Says when someone else has acted. The page itself never changes under its reader. */
async function look(): Promise<void> {
  const standing = document.hidden
    ? undefined
    : await fetch(`${form.action}/standing`)
        .then((response) => (response.ok ? response.text() : undefined))
        .catch(() => undefined);
  if (standing && standing !== form.dataset['standing'])
    document.getElementById('moved')?.removeAttribute('hidden');
  else setTimeout(() => void look(), INTERVAL);
}

setTimeout(() => void look(), INTERVAL);
