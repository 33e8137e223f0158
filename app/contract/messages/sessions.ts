import type { Catalog } from '../message.ts';

export const SESSIONS = {} as const satisfies Catalog;
