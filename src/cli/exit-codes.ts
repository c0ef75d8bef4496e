export const EXIT = {
  passed: 0,
  fault: 1,
  refused: 2,
  feedbackWaits: 3,
  waiting: 4,
  escalated: 5,
  'reviewer-timeout': 6,
  'channel-unreachable': 7,
} as const;
