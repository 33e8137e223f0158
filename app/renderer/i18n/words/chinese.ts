/** The same keys as the English, less the singular forms, which Chinese lacks. */
export type Chinese<English> = Record<Exclude<keyof English, `${string}_one`>, string>;
