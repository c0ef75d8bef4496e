/** Runs `act` on a gate, a store or the like, and closes it however that ends. */
export async function closeAfter<Open extends { close(): Promise<void> }, T>(
  opened: Open,
  act: (opened: Open) => Promise<T>,
): Promise<T> {
  try {
    return await act(opened);
  } finally {
    await opened.close();
  }
}
