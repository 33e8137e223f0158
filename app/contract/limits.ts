const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  messageBytes: MIB,
  taskFileBytes: 256 * KIB,
  taskHeaderCharacters: 20_000,
  queuedDispatches: 100,
  openTasks: 200,
  resultDiffChars: 20_000,
  socketFrameBytes: 8 * MIB,
  zcodeLineBytes: 64 * MIB,
  parsedCommandBytes: 100_000,
  reviewedActionChars: 400_000,
  unseenEditChars: 60_000,
  ticketsPerDispatch: 3,
  /** Of each end of a check's output. */
  checkOutputBytes: 5 * MIB,
  newFiles: 20_000,
  newBytes: 500 * MIB,
} as const;
