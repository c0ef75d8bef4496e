import type { Language } from '../language.ts';

/** Swedish, Norwegian and Danish: only their words for "approved" and "rejected", and what stands round them. */
export const nordic: Language = {
  refuses: ['(?:inte|ej|ikke) (?:godk[ä]n[dt]|godkjent|godkendt)|avslagen|avvisad|avvist|afvist'],
  approves: ['godkänd|godkänt|godkjent|godkendt'],
  balks: ['nej|nei'],
  greets: ['hej|hei|tack|takk|tak'],
  closes: ['med vänliga hälsningar|med vennlig hilsen|med venlig hilsen|mvh'],
  conditions: ['om|hvis'],
  reservations: ['nej|nei|inte|ej|ikke'],
  mentions: ['godk[äje]'],
};
