import type { Catalog } from '../message.ts';

export const DOCTOR = {} as const satisfies Catalog;
