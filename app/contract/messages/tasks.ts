import type { Catalog } from '../message.ts';

export const TASKS = {} as const satisfies Catalog;
