import type { Catalog } from '../message.ts';

export const VERIFY = {} as const satisfies Catalog;
