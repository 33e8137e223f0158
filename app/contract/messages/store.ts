import type { Catalog } from '../message.ts';

export const STORE = {} as const satisfies Catalog;
