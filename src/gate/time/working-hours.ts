import { DateTime } from 'luxon';

interface WorkingHours {
  /** 1 is Monday. */
  days: Set<number>;
  /** Minutes after midnight. A shift that ends at or before its start runs into the next day. */
  start: number;
  end: number;
}

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const HOURS = /^(?:([a-z][a-z, -]*?)\s+)?(\d{1,2})(?::([0-5]\d))?\s*-\s*(\d{1,2})(?::([0-5]\d))?$/;

/** Reads `Mon-Fri 09:00-17:00` or `Sun-Thu,Sat 8-16`. Without days it means Monday to Friday. */
export function parseWorkingHours(text: string): WorkingHours | undefined {
  const match = HOURS.exec(text.trim().toLowerCase().replace(/[–—]/g, '-'));
  if (!match) return undefined;
  const [, dayList = 'mon-fri', startHour, startMinute = 0, endHour, endMinute = 0] = match;
  const start = Number(startHour) * 60 + Number(startMinute);
  const end = Number(endHour) * 60 + Number(endMinute);

  const days = new Set<number>();
  for (const range of dayList.split(',')) {
    const ends = range
      .split('-')
      .map((name) => DAYS.findIndex((day) => name.trim().length >= 3 && day.startsWith(name.trim())));
    const [first = -1, last = first] = ends;
    if (ends.length > 2 || ends.includes(-1)) return undefined;
    for (let step = 0; step <= (last - first + 7) % 7; step++) days.add(((first + step) % 7) + 1);
  }
  return start < 24 * 60 && end <= 24 * 60 ? { days, start, end } : undefined;
}

/** `time` itself inside working hours, else the start of the next shift, by the wall clock of `zone`. */
export function nextWorkingTime({ days, start, end }: WorkingHours, zone: string, time: number): number {
  const today = DateTime.fromMillis(time, { zone }).startOf('day');
  const at = (day: DateTime, minutes: number): number =>
    day
      .plus({ days: Math.floor(minutes / 1440) })
      .set({ hour: Math.floor((minutes % 1440) / 60), minute: minutes % 60 })
      .toMillis();

  for (let offset = -1; ; offset++) {
    const day = today.plus({ days: offset });
    if (days.has(day.weekday) && time < at(day, end > start ? end : end + 1440))
      return Math.max(time, at(day, start));
  }
}
