import type { Catalog } from '../message.ts';

export const GATE = {} as const satisfies Catalog;
