import type { Catalog } from '../message.ts';

export const FUNDING = {} as const satisfies Catalog;
