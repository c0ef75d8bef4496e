const INTERVAL = 4000;

/** Shows a notice when someone else has acted. The rest of the page never changes while it is being read. */
async function poll(): Promise<void> {
  const moved = document.getElementById('moved');
  const { url, standing: shown } = document.getElementById('typing')!.dataset;
  if (moved?.hidden && !document.hidden) {
    const standing = await fetch(`${url}/standing`)
      .then((response) => (response.ok ? response.text() : shown))
      .catch(() => shown);
    moved.hidden = standing === shown;
  }
  setTimeout(() => void poll(), INTERVAL);
}

setTimeout(() => void poll(), INTERVAL);
