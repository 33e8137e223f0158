import type { Catalog } from '../message.ts';

export const ZCODE = {} as const satisfies Catalog;
