import type { Catalog } from '../message.ts';

export const WORKSPACE = {} as const satisfies Catalog;
