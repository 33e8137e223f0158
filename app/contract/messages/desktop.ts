import type { Catalog } from '../message.ts';

export const DESKTOP = {} as const satisfies Catalog;
