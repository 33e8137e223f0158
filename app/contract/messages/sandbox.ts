import type { Catalog } from '../message.ts';

export const SANDBOX = {} as const satisfies Catalog;
