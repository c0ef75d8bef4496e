/** A key of another Redis type than the gate wrote is damage, and no fault of the connection. */
export const wrongTypeAs = <T>(reading: Promise<T>, damage: () => Error): Promise<T> =>
  reading.catch((error: Error) => {
    throw error.message.startsWith('WRONGTYPE') ? damage() : error;
  });
